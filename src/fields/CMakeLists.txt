inferplan_library(fields COLD PUBLIC inferplan_core inferplan_i18n)
