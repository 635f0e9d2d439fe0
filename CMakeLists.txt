cmake_minimum_required(VERSION 3.20)
project(hand_tracker)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
include(cmake/ros_wheels.cmake)
use_ros_wheels_if_installed()

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(std_msgs REQUIRED)
drop_missing_include_directories(builtin_interfaces geometry_msgs std_msgs)

file(GLOB messages RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS msg/*.msg)
rosidl_generate_interfaces(${PROJECT_NAME} ${messages} DEPENDENCIES geometry_msgs std_msgs)

# The message generator has claimed ament_python_install_package() for this name, so the sources join its output.
ament_get_python_install_dir(site_packages)
install(
  DIRECTORY ${PROJECT_NAME}
  DESTINATION "${site_packages}"
  FILES_MATCHING
  REGEX "\\.(py|npz|csv)$"
  REGEX "/(__pycache__|msg)$" EXCLUDE
)
install(DIRECTORY config launch DESTINATION share/${PROJECT_NAME})

# Each executable runs on the interpreter that the messages are built for.
foreach(program hand-tracker segmentation_node pose_node tracking_node)
  if(program STREQUAL "hand-tracker")
    set(template scripts/hand-tracker.in)
  else()
    set(template scripts/node.in)
  endif()
  configure_file(${template} scripts/${program} @ONLY)
  install(PROGRAMS "${PROJECT_BINARY_DIR}/scripts/${program}" DESTINATION lib/${PROJECT_NAME})
endforeach()
install(PROGRAMS "${PROJECT_BINARY_DIR}/scripts/hand-tracker" DESTINATION bin)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
