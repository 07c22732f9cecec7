inferplan_library(report COLD PUBLIC inferplan_present PRIVATE inferplan_charts inferplan_io Qt6::Gui)
