# Finds ROS 2, whether installed or from PyPI, and builds a package's messages.

find_package(Python3 REQUIRED COMPONENTS Interpreter)
include("${CMAKE_CURRENT_LIST_DIR}/ros_wheels.cmake")
use_ros_wheels_if_installed()
find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)

# From msg/*.msg. The arguments are the packages whose messages they use.
macro(generate_messages)
  foreach(dependency ${ARGN})
    find_package(${dependency} REQUIRED)
  endforeach()
  drop_missing_include_directories(builtin_interfaces geometry_msgs std_msgs)
  file(GLOB messages RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS msg/*.msg)
  rosidl_generate_interfaces(${PROJECT_NAME} ${messages} DEPENDENCIES ${ARGN})
  ament_export_dependencies(rosidl_default_runtime)
endmacro()
