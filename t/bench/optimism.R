# The peer of the workload `optimism`: Rscript optimism.R FILE RESAMPLES
# Prints the CPU seconds of rms::validate alone, and the corrected AUC.
suppressPackageStartupMessages(library(rms))
arguments <- commandArgs(trailingOnly = TRUE)
rows <- read.csv(arguments[1])
fit <- lrm(reformulate(setdiff(names(rows), c("y", "fold")), "y"), rows, x = TRUE, y = TRUE)
set.seed(1)
took <- system.time(result <- validate(fit, B = as.integer(arguments[2])))
seconds <- took[["user.self"]] + took[["sys.self"]]
cat(sprintf("%.2f %.4f\n", seconds, (result["Dxy", "index.corrected"] + 1) / 2))
