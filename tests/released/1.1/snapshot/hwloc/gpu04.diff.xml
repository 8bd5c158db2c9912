<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE topologydiff SYSTEM "hwloc2-diff.dtd">
<topologydiff refname="gpu01.xml">
  <diff type="0" obj_depth="0" obj_index="0" obj_attr_type="2" obj_attr_name="HostName" obj_attr_oldvalue="gpu01" obj_attr_newvalue="gpu04"/>
  <diff type="0" obj_depth="-6" obj_index="1" obj_attr_type="2" obj_attr_name="NodeGUID" obj_attr_oldvalue="0200:0000:0100:0000" obj_attr_newvalue="0200:0000:0100:0060"/>
  <diff type="0" obj_depth="-6" obj_index="1" obj_attr_type="2" obj_attr_name="Port1LID" obj_attr_oldvalue="0x1" obj_attr_newvalue="0xd"/>
  <diff type="0" obj_depth="-6" obj_index="1" obj_attr_type="2" obj_attr_name="Port1GID0" obj_attr_oldvalue="fe80:0000:0000:0000:0200:0000:0100:0001" obj_attr_newvalue="fe80:0000:0000:0000:0200:0000:0100:0061"/>
  <diff type="0" obj_depth="-6" obj_index="3" obj_attr_type="2" obj_attr_name="NodeGUID" obj_attr_oldvalue="0200:0000:0100:0010" obj_attr_newvalue="0200:0000:0100:0070"/>
  <diff type="0" obj_depth="-6" obj_index="3" obj_attr_type="2" obj_attr_name="Port1LID" obj_attr_oldvalue="0x4" obj_attr_newvalue="0xe"/>
  <diff type="0" obj_depth="-6" obj_index="3" obj_attr_type="2" obj_attr_name="Port1GID0" obj_attr_oldvalue="fe80:0000:0000:0000:0200:0000:0100:0011" obj_attr_newvalue="fe80:0000:0000:0000:0200:0000:0100:0071"/>
</topologydiff>
