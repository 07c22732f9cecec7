# Finds the libraries that the programs need. Everything is linked through an imported target with a namespace, which
# carries the library's folders and definitions, and which CMake refuses to mistake for a plain library name.
find_package(Qt6 6.4 REQUIRED COMPONENTS Core Widgets PrintSupport Svg)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(Threads REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(yaml-cpp REQUIRED)

# libunistring ships no file for CMake or pkg-config.
find_path(UNISTRING_INCLUDE_DIR uniconv.h REQUIRED)
find_library(UNISTRING_LIBRARY unistring REQUIRED)
add_library(Unistring::unistring UNKNOWN IMPORTED)
set_target_properties(Unistring::unistring PROPERTIES
    IMPORTED_LOCATION ${UNISTRING_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${UNISTRING_INCLUDE_DIR})

# From release 22 on, Protobuf needs Abseil, which only its own configuration file knows. Debian ships no such file.
set(protobuf_MODULE_COMPATIBLE ON)
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
    find_package(Protobuf REQUIRED)
endif()
find_package(ONNX REQUIRED) # It needs Protobuf, but its older releases do not look for it.

# The releases in Debian 12 export their targets without a namespace.
foreach(target ONNX::onnx ONNX::onnx_proto yaml-cpp::yaml-cpp)
    if(NOT TARGET ${target})
        string(REGEX REPLACE ".*::" "" bareName ${target})
        add_library(${target} ALIAS ${bareName})
    endif()
endforeach()

include(${CMAKE_CURRENT_LIST_DIR}/qcustomplot.cmake)
