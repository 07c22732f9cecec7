inferplan_library(present COLD PUBLIC inferplan_fields)
