inferplan_library(i18n PUBLIC inferplan_core PRIVATE Qt6::Core)
