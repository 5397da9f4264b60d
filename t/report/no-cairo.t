#!/bin/sh
# A gnuplot without cairo still gives SVG figures, and one finding.
. "${srcdir:-.}/t/tap.sh"

gnuplot=$(command -v gnuplot) || skip_all "gnuplot is not installed"
# The real gnuplot answers, to scripts that ask for terminals which it does not have.
mkdir bin
cat >bin/gnuplot <<END
#!/bin/sh
for script in *.gp; do
    sed 's/cairo size/absent size/' "\$script" >changed && mv changed "\$script"
done
exec "$gnuplot" "\$@"
END
chmod +x bin/gnuplot
printf 'data: {synthetic: {shape: line, rows: 30}}\nmodels: [linear]\n' >e.yaml

for formats in '[svg, png, pdf]' '[png]'; do
    PATH=$PWD/bin:$PATH run e.yaml -j 1 -o r --set "report.figures=$formats"
    is "$formats gives each figure as SVG" "$status $(grep -l '</svg>' r/figures/*.svg | wc -l)" \
        "0 $(find r/figures -name '*.gp' | wc -l)"
    holds "which the page shows" r/index.html '<img src="data:image/svg+xml'
    is "and one finding names the cause" "$(grep -c 'figures_not_rendered.*without cairo' r/findings.csv)" 1
done

done_testing
