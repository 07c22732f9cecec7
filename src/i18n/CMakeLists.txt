inferplan_library(i18n COLD PUBLIC inferplan_core PRIVATE Qt6::Core)
