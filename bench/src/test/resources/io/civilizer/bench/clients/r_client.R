# R's RPostgreSQL. ClientsBench describes the arguments and the output.
suppressMessages(library(RPostgreSQL))
arguments <- commandArgs(trailingOnly = TRUE)
connection <- dbConnect(PostgreSQL(),
  host = arguments[1], port = arguments[2], user = "bench", dbname = "civilizer"
)

ask <- function(step, sql, parameters) {
  switch(step,
    tables = data.frame(Filter(
      function(table) dbExistsTable(connection, c("files", table)), dbListTables(connection)
    )),
    columns = data.frame(dbListFields(connection, c("files", "orders"))),
    rows = head(dbReadTable(connection, c("files", "orders")), 2),
    {
      # dbGetQuery would turn an error into a warning.
      result <- if (length(parameters)) dbSendQuery(connection, sql, parameters) else dbSendQuery(connection, sql)
      on.exit(dbClearResult(result))
      if (dbGetInfo(result)$isSelect) fetch(result, n = -1) else data.frame()
    }
  )
}

text <- function(column) {
  shown <- if (is.logical(column)) tolower(column) else as.character(column)
  ifelse(is.na(column), "NULL", shown)
}

for (fields in strsplit(readLines(arguments[3], encoding = "UTF-8"), "\t")) {
  answer <- tryCatch(
    {
      columns <- lapply(ask(fields[1], fields[2], fields[-(1:2)]), text)
      paste(do.call(paste, c(unname(columns), sep = ",")), collapse = ";")
    },
    error = function(error) paste("failed:", gsub("\\s+", " ", conditionMessage(error)))
  )
  cat(fields[1], "\t", answer, "\n", sep = "")
}
