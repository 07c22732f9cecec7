inferplan_library(app COLD PUBLIC inferplan_report inferplan_charts inferplan_io Qt6::Widgets)
set_target_properties(inferplan_app PROPERTIES AUTOMOC ON AUTOUIC ON)

file(GLOB_RECURSE manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/*.png)
qt_add_resources(inferplan_app manual PREFIX /docs BASE ${PROJECT_SOURCE_DIR}/docs FILES ${manual})

add_executable(inferplan main.cpp ${PROJECT_SOURCE_DIR}/resources/resources.qrc)
set_target_properties(inferplan PROPERTIES AUTORCC ON)
target_link_libraries(inferplan PRIVATE inferplan_app)

file(GLOB translations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/translations/*.ts)
if(translations)
    find_package(Qt6 6.4 REQUIRED COMPONENTS LinguistTools)
    qt_add_translations(inferplan TS_FILES ${translations})
endif()
