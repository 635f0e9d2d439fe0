cmake_minimum_required(VERSION 3.20)
project(hand_tracker)

include(cmake/interfaces.cmake)
find_package(ament_cmake_python REQUIRED)
generate_messages(geometry_msgs std_msgs)

install(DIRECTORY config examples launch urdf DESTINATION share/${PROJECT_NAME})

# The executables run in the environment that scripts/install-python-packages makes, or else on ROS's interpreter.
# The glob makes CMake look again when that environment appears.
file(GLOB interpreter CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/.venv-ros/bin/python")
if(NOT interpreter)
  set(interpreter "${Python3_EXECUTABLE}")
endif()
set(executable_by_all OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
foreach(program hand-tracker segmentation_node pose_node tracking_node)
  if(program STREQUAL "hand-tracker")
    set(template scripts/hand-tracker.in)
  else()
    set(template scripts/node.in)
  endif()
  # Executable here too, since --symlink-install links to this file.
  configure_file(${template} scripts/${program} @ONLY FILE_PERMISSIONS ${executable_by_all})
  install(PROGRAMS "${PROJECT_BINARY_DIR}/scripts/${program}" DESTINATION lib/${PROJECT_NAME})
endforeach()
install(PROGRAMS "${PROJECT_BINARY_DIR}/scripts/hand-tracker" DESTINATION bin)

# For `colcon test`. The ROS 2 wheels may lack ament_cmake_pytest.
find_package(ament_cmake_pytest QUIET)
if(BUILD_TESTING AND ament_cmake_pytest_FOUND)
  # Not from the source tree, whose Python package would hide the installed one and its messages.
  ament_add_pytest_test(ros test/ros TIMEOUT 900 WORKING_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()

ament_package()

# The message generator has claimed ament_python_install_package() for this name, so the sources join its output.
# This comes last: newer releases install that output in ament_package(), and its __init__.py is empty.
ament_get_python_install_dir(site_packages)
install(
  DIRECTORY ${PROJECT_NAME}
  DESTINATION "${site_packages}"
  FILES_MATCHING
  REGEX "\\.(py|npz|csv|xml)$"
  REGEX "/(__pycache__|definitions|msg)$" EXCLUDE
)
# In the source tree this is a link, through which bags are written without ROS.
install(DIRECTORY msg/ DESTINATION "${site_packages}/${PROJECT_NAME}/definitions")
