/* The threshold explorer. It shows the numbers that explorer.c wrote for each model, one stop of
 * the slider at a time, and computes only where to draw them. */
(function () {
    'use strict';

    /** @typedef {Object<string, string>} Stop The text of each of FIELDS at one threshold. */
    const FIELDS = ['threshold', 'tp', 'fn', 'fp', 'tn', 'accuracy', 'f1', 'ppv', 'tpr',
        'specificity', 'cost'];
    const root = document.getElementById('explorer');
    const menu = root.querySelector('select');
    const slider = root.querySelector('input');
    const chart = root.querySelector('.x-chart svg');
    /** @type {Stop[]} */
    let stops = [];
    let own = 0;

    /**
     * @param {string} text A rate as the tables write it, such as "0.250", "<0.001" or "-".
     * @returns {number} Its value, or NaN if it is undefined.
     */
    function rate(text) {
        return parseFloat(text.replace(/[<>]/, ''));
    }

    /**
     * @param {number} index A stop.
     * @param {string} field A rate.
     * @returns {number[]} Its point in the chart.
     */
    function chartPoint(index, field) {
        return [index / (stops.length - 1), rate(stops[index][field])];
    }

    /**
     * @param {number} index A stop.
     * @returns {number[]} Its point on the ROC curve.
     */
    function rocPoint(index) {
        return [1 - rate(stops[index].specificity), rate(stops[index].tpr)];
    }

    /**
     * @param {string} selector A path of a plot.
     * @param {Array<number[]>} points Where it goes, with y upwards. Undefined points are left out.
     * @returns {void}
     */
    function draw(selector, points) {
        const steps = points.filter(([x, y]) => !isNaN(x + y)).map(([x, y]) => `${x} ${1 - y}`);
        // The last step has no length, and makes a single point a dot.
        root.querySelector(selector).setAttribute('d', steps.length ? `M${steps.join('L')}h0` : '');
    }

    /**
     * @param {number} index The stop to show.
     * @returns {void}
     */
    function showStop(index) {
        const stop = stops[index];
        slider.value = String(index);
        for (const cell of root.querySelectorAll('[data-show]'))
            cell.textContent = stop[cell.dataset.show];
        root.querySelector('.x-own').hidden = index !== own;
        const x = index / (stops.length - 1);
        draw('.x-cursor', [[x, 0], [x, 1]]);
        draw('.x-dot.x-accuracy', [chartPoint(index, 'accuracy')]);
        draw('.x-dot.x-f1', [chartPoint(index, 'f1')]);
        draw('.x-roc .x-dot', [rocPoint(index)]);

        const spoken = Array.from(root.querySelectorAll('dt'), term =>
            `${term.textContent} ${term.nextSibling.textContent.replace(/^-$/, 'undefined')}`);
        const threshold = stop.threshold.replace('>', 'above').replace('<', 'below');
        slider.setAttribute('aria-valuetext', `Flagged: ${threshold}. ${spoken.join(', ')}`);
    }

    /**
     * Draws the chosen model, and goes to its own threshold.
     * @returns {void}
     */
    function showModel() {
        const data = menu.selectedOptions[0].dataset;
        own = Number(data.own);
        stops = data.stops.trim().split('\n').map(line =>
            Object.fromEntries(line.split('|').map((text, i) => [FIELDS[i], text])));
        const last = stops.length - 1;
        slider.max = String(last);

        // Where the folds' thresholds differ, the model's own result lies on no curve.
        const indices = [...stops.keys()].filter(index => index !== own);
        const line = field => indices.map(index => chartPoint(index, field));
        for (const field of ['accuracy', 'f1', 'ppv', 'tpr'])
            draw(`path.x-${field}`, line(field));
        draw('.x-gap', line('accuracy').concat(line('f1').reverse()));
        draw('.x-home', [[own / last, 0], [own / last, 1]]);
        draw('.x-curve', indices.map(rocPoint));

        root.querySelector('.x-ticks').replaceChildren(...[0, 1, 2, 3, 4].map(quarter => {
            const tick = document.createElement('span');
            tick.textContent = stops[Math.round(quarter * last / 4)].threshold;
            return tick;
        }));
        showStop(own);
    }

    /**
     * @param {PointerEvent} event A press or a move, which began on the chart.
     * @returns {void}
     */
    function follow(event) {
        if (!chart.hasPointerCapture(event.pointerId))
            return;
        const box = chart.getBoundingClientRect();
        const share = Math.min(1, Math.max(0, (event.clientX - box.left) / box.width));
        showStop(Math.round(share * (stops.length - 1)));
    }

    menu.addEventListener('change', showModel);
    slider.addEventListener('input', () => showStop(slider.valueAsNumber));
    root.querySelector('button').addEventListener('click', () => showStop(own));
    chart.addEventListener('pointerdown', event => {
        chart.setPointerCapture(event.pointerId);
        slider.focus({preventScroll: true});
    });
    // A press alone moves nothing, since a finger may be about to scroll the page.
    chart.addEventListener('pointermove', follow);
    chart.addEventListener('pointerup', follow);
    chart.addEventListener('mousedown', event => event.preventDefault()); // keeps the focus
    showModel();
    root.hidden = false;
})();
