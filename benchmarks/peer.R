# Regression with residuals in R, into a new file that drops the input: Rscript peer.R IN OUT
paths <- commandArgs(trailingOnly = TRUE)
model <- lm(y ~ ., readxl::read_excel(paths[1]))
misses <- resid(model)
writexl::write_xlsx(list(
  Report = as.data.frame(cbind(coef(summary(model)), confint(model))),
  Residuals = data.frame(predicted = fitted(model), residual = misses, standard = misses / sd(misses))
), paths[2])
