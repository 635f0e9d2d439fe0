# The ROS 2 wheels lack tf2_msgs, so builds against them make its one message that TF needs. A ROS install has its own.
cmake_minimum_required(VERSION 3.20)
project(tf2_msgs)

include(../interfaces.cmake)
generate_messages(geometry_msgs)
ament_package()
