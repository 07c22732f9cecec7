cmake_minimum_required(VERSION 3.25)
project(inferplan VERSION 0.1.0 DESCRIPTION "Capacity planner for model inference" LANGUAGES CXX)

option(INFERPLAN_WERROR "Treat compiler warnings as errors" OFF)
option(INFERPLAN_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(CMAKE_UNITY_BUILD "Compile the sources of each folder as one translation unit" ON)
option(BUILD_TESTING "Build the tests and benchmarks" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}") # -O3 only lengthens the build.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(packaging/cmake/dependencies.cmake)

# Without this, moc fails on <compare> when a Qt-free header is the first one that it meets.
set(CMAKE_AUTOMOC_MOC_OPTIONS --include QtCore/qglobal.h)
set(CMAKE_AUTOUIC_SEARCH_PATHS ${PROJECT_SOURCE_DIR}/ui)

include(packaging/cmake/targets.cmake)
foreach(layer core i18n fields io present charts report app cli fit)
    add_subdirectory(src/${layer})
endforeach()

include(packaging/cmake/install.cmake)

if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
