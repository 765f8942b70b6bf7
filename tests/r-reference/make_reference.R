# Writes r-results.json. From the project's root: Rscript tests/r-reference/make_reference.R
suppressMessages({library(FactoMineR); library(rrcov)})
seconds <- function(x) sapply(strsplit(as.character(x), ":"), function(p) sum(as.numeric(p) * 60^(rev(seq_along(p)) - 1)))
numbers <- function(x) paste0("[", paste(sprintf("%.15g", x), collapse = ","), "]")
json <- function(x) if (is.matrix(x)) paste0("[", paste(apply(x, 1, numbers), collapse = ","), "]") else numbers(x)
object <- function(x) paste0("{", paste0('\n"', names(x), '": ', x, collapse = ","), "}")
fits <- c()
for (file in c("seoul-1988.csv", "athens-2004-decathlon.csv")) for (scale in c(TRUE, FALSE)) {
  table <- read.csv(file.path("data", file))
  x <- sapply(table[, 2:(ncol(table) - 1)], seconds)
  p <- prcomp(x, scale. = scale)
  f <- PCA(x, scale.unit = scale, ncp = ncol(x), graph = FALSE)
  r <- PcaClassic(x, k = 2, scale = scale)
  fits[paste(file, tolower(scale))] <- object(sapply(list(
    sdev = p$sdev, rotation = p$rotation, x = p$x,
    eig = f$eig[, 1], var_cor = f$var$cor, var_contrib = f$var$contrib, var_cos2 = f$var$cos2,
    ind_contrib = f$ind$contrib, ind_cos2 = f$ind$cos2, reconst = reconst(f, ncp = 2),
    sd = r@sd, od = r@od, cutoffs = c(r@cutoff.sd, r@cutoff.od), regular = as.numeric(r@flag)
  ), json))
}
writeLines(object(fits), "tests/r-reference/r-results.json")
