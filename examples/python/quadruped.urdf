<?xml version="1.0"?>
<!-- A robot of 10 kg, with ball feet that are broad enough for gravel. x is forward and z is up. -->
<robot name="quadruped">
  <link name="trunk">
    <inertial><mass value="5.2"/><inertia ixx="0.018" iyy="0.074" izz="0.083" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><geometry><box size="0.4 0.18 0.1"/></geometry></collision>
  </link>

  <joint name="front_right_roll" type="revolute">
    <parent link="trunk"/><child link="front_right_hip"/><origin xyz="0.18 -0.12 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.7" upper="0.7" effort="30" velocity="25"/>
  </joint>
  <link name="front_right_hip">
    <inertial><mass value="0.4"/><inertia ixx="0.0004" iyy="0.0004" izz="0.0004" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="front_right_swing" type="revolute">
    <parent link="front_right_hip"/><child link="front_right_thigh"/><origin xyz="0 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-1" upper="2.5" effort="30" velocity="25"/>
  </joint>
  <link name="front_right_thigh">
    <inertial><origin xyz="0 0 -0.08"/><mass value="0.5"/><inertia ixx="0.002" iyy="0.002" izz="0.0002" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 -0.1"/><geometry><capsule radius="0.018" length="0.2"/></geometry></collision>
  </link>
  <joint name="front_right_knee" type="revolute">
    <parent link="front_right_thigh"/><child link="front_right_shin"/><origin xyz="0 0 -0.2"/><axis xyz="0 1 0"/>
    <limit lower="-2.6" upper="-0.5" effort="30" velocity="25"/>
  </joint>
  <link name="front_right_shin">
    <inertial><origin xyz="0 0 -0.12"/><mass value="0.3"/><inertia ixx="0.0015" iyy="0.0015" izz="0.0001" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 -0.1"/><geometry><capsule radius="0.012" length="0.2"/></geometry></collision>
    <collision><origin xyz="0 0 -0.2"/><geometry><sphere radius="0.03"/></geometry></collision>
  </link>

  <joint name="front_left_roll" type="revolute">
    <parent link="trunk"/><child link="front_left_hip"/><origin xyz="0.18 0.12 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.7" upper="0.7" effort="30" velocity="25"/>
  </joint>
  <link name="front_left_hip">
    <inertial><mass value="0.4"/><inertia ixx="0.0004" iyy="0.0004" izz="0.0004" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="front_left_swing" type="revolute">
    <parent link="front_left_hip"/><child link="front_left_thigh"/><origin xyz="0 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-1" upper="2.5" effort="30" velocity="25"/>
  </joint>
  <link name="front_left_thigh">
    <inertial><origin xyz="0 0 -0.08"/><mass value="0.5"/><inertia ixx="0.002" iyy="0.002" izz="0.0002" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 -0.1"/><geometry><capsule radius="0.018" length="0.2"/></geometry></collision>
  </link>
  <joint name="front_left_knee" type="revolute">
    <parent link="front_left_thigh"/><child link="front_left_shin"/><origin xyz="0 0 -0.2"/><axis xyz="0 1 0"/>
    <limit lower="-2.6" upper="-0.5" effort="30" velocity="25"/>
  </joint>
  <link name="front_left_shin">
    <inertial><origin xyz="0 0 -0.12"/><mass value="0.3"/><inertia ixx="0.0015" iyy="0.0015" izz="0.0001" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 -0.1"/><geometry><capsule radius="0.012" length="0.2"/></geometry></collision>
    <collision><origin xyz="0 0 -0.2"/><geometry><sphere radius="0.03"/></geometry></collision>
  </link>

  <joint name="rear_right_roll" type="revolute">
    <parent link="trunk"/><child link="rear_right_hip"/><origin xyz="-0.18 -0.12 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.7" upper="0.7" effort="30" velocity="25"/>
  </joint>
  <link name="rear_right_hip">
    <inertial><mass value="0.4"/><inertia ixx="0.0004" iyy="0.0004" izz="0.0004" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="rear_right_swing" type="revolute">
    <parent link="rear_right_hip"/><child link="rear_right_thigh"/><origin xyz="0 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-1" upper="2.5" effort="30" velocity="25"/>
  </joint>
  <link name="rear_right_thigh">
    <inertial><origin xyz="0 0 -0.08"/><mass value="0.5"/><inertia ixx="0.002" iyy="0.002" izz="0.0002" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 -0.1"/><geometry><capsule radius="0.018" length="0.2"/></geometry></collision>
  </link>
  <joint name="rear_right_knee" type="revolute">
    <parent link="rear_right_thigh"/><child link="rear_right_shin"/><origin xyz="0 0 -0.2"/><axis xyz="0 1 0"/>
    <limit lower="-2.6" upper="-0.5" effort="30" velocity="25"/>
  </joint>
  <link name="rear_right_shin">
    <inertial><origin xyz="0 0 -0.12"/><mass value="0.3"/><inertia ixx="0.0015" iyy="0.0015" izz="0.0001" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 -0.1"/><geometry><capsule radius="0.012" length="0.2"/></geometry></collision>
    <collision><origin xyz="0 0 -0.2"/><geometry><sphere radius="0.03"/></geometry></collision>
  </link>

  <joint name="rear_left_roll" type="revolute">
    <parent link="trunk"/><child link="rear_left_hip"/><origin xyz="-0.18 0.12 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.7" upper="0.7" effort="30" velocity="25"/>
  </joint>
  <link name="rear_left_hip">
    <inertial><mass value="0.4"/><inertia ixx="0.0004" iyy="0.0004" izz="0.0004" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="rear_left_swing" type="revolute">
    <parent link="rear_left_hip"/><child link="rear_left_thigh"/><origin xyz="0 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-1" upper="2.5" effort="30" velocity="25"/>
  </joint>
  <link name="rear_left_thigh">
    <inertial><origin xyz="0 0 -0.08"/><mass value="0.5"/><inertia ixx="0.002" iyy="0.002" izz="0.0002" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 -0.1"/><geometry><capsule radius="0.018" length="0.2"/></geometry></collision>
  </link>
  <joint name="rear_left_knee" type="revolute">
    <parent link="rear_left_thigh"/><child link="rear_left_shin"/><origin xyz="0 0 -0.2"/><axis xyz="0 1 0"/>
    <limit lower="-2.6" upper="-0.5" effort="30" velocity="25"/>
  </joint>
  <link name="rear_left_shin">
    <inertial><origin xyz="0 0 -0.12"/><mass value="0.3"/><inertia ixx="0.0015" iyy="0.0015" izz="0.0001" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 -0.1"/><geometry><capsule radius="0.012" length="0.2"/></geometry></collision>
    <collision><origin xyz="0 0 -0.2"/><geometry><sphere radius="0.03"/></geometry></collision>
  </link>
</robot>
