# Building against ROS 2 from PyPI. Neither step changes a build against a regular ROS install.

# The wheels have no setup.bash, so their prefix is found through the interpreter.
macro(use_ros_wheels_if_installed)
  execute_process(
    COMMAND "${Python3_EXECUTABLE}" -c
      "import importlib.metadata as m; print(m.distribution('ros-ament-cmake').locate_file('../../..').resolve())"
    OUTPUT_VARIABLE wheels_prefix
    OUTPUT_STRIP_TRAILING_WHITESPACE
    ERROR_QUIET
  )
  if(wheels_prefix)
    list(PREPEND CMAKE_PREFIX_PATH "${wheels_prefix}")
    set(ENV{AMENT_PREFIX_PATH} "${wheels_prefix}:$ENV{AMENT_PREFIX_PATH}")
  endif()
endmacro()

# The wheels' targets name header folders of the machine that built them, and CMake refuses folders that do not exist.
function(drop_missing_include_directories)
  foreach(package IN LISTS ARGN)
    set(bindings ${package}::${package}__rosidl_generator_py)
    if(wheels_prefix AND TARGET ${bindings})
      get_property(folders TARGET ${bindings} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
      foreach(folder IN LISTS folders)
        if(NOT EXISTS "${folder}")
          list(REMOVE_ITEM folders "${folder}")
        endif()
      endforeach()
      set_property(TARGET ${bindings} PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${folders})
    endif()
  endforeach()
endfunction()
