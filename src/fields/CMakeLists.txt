inferplan_library(fields PUBLIC inferplan_core)
