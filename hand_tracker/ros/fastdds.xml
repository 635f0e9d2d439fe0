<?xml version="1.0"?>
<!-- A driver's default shared-memory segment is smaller than one image. So our readers ask for UDP, with room for
     several images, and our own writers get a segment that is large enough. -->
<profiles xmlns="http://www.eprosima.com">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>large_shared_memory</transport_id>
      <type>SHM</type>
      <segment_size>8388608</segment_size>
    </transport_descriptor>
    <transport_descriptor>
      <transport_id>large_udp</transport_id>
      <type>UDPv4</type>
      <receiveBufferSize>16777216</receiveBufferSize>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="hand_tracker_participant" is_default_profile="true">
    <rtps>
      <!-- A node that has restarted may otherwise wait up to 3 s to hear of the others. -->
      <builtin>
        <discovery_config>
          <leaseAnnouncement>
            <sec>0</sec>
            <nanosec>500000000</nanosec>
          </leaseAnnouncement>
        </discovery_config>
      </builtin>
      <userTransports>
        <transport_id>large_shared_memory</transport_id>
        <transport_id>large_udp</transport_id>
      </userTransports>
      <useBuiltinTransports>false</useBuiltinTransports>
    </rtps>
  </participant>
  <data_reader profile_name="hand_tracker_reader" is_default_profile="true">
    <unicastLocatorList>
      <locator>
        <udpv4/>
      </locator>
    </unicastLocatorList>
  </data_reader>
  <!-- ROS asks for a port of its own for this reader, which rules out a locator. -->
  <data_reader profile_name="ros_discovery_info">
    <qos/>
  </data_reader>
</profiles>
