<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE topology SYSTEM "hwloc2.dtd">
<topology version="2.0">
  <object type="Machine" os_index="0" cpuset="0x0000000f" complete_cpuset="0x0000000f" allowed_cpuset="0x0000000f" nodeset="0x00000003" complete_nodeset="0x00000003" allowed_nodeset="0x00000003" gp_index="1">
    <info name="HostName" value="gpu01"/>
    <object type="Package" os_index="0" cpuset="0x00000003" complete_cpuset="0x00000003" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="2">
      <object type="NUMANode" os_index="0" cpuset="0x00000003" complete_cpuset="0x00000003" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="3" local_memory="274877906944"/>
      <object type="Core" os_index="0" cpuset="0x00000001" complete_cpuset="0x00000001" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="4">
        <object type="PU" os_index="0" cpuset="0x00000001" complete_cpuset="0x00000001" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="5"/>
      </object>
      <object type="Core" os_index="1" cpuset="0x00000002" complete_cpuset="0x00000002" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="6">
        <object type="PU" os_index="1" cpuset="0x00000002" complete_cpuset="0x00000002" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="7"/>
      </object>
      <object type="Bridge" gp_index="8" bridge_type="0-1" depth="0" bridge_pci="0000:[02-03]">
        <object type="Bridge" gp_index="9" bridge_type="1-1" depth="1" bridge_pci="0000:[03-03]" pci_busid="0000:02:00.0" pci_type="0604 [1000:c030] [0000:0000] 00" pci_link_speed="0.000000">
          <object type="PCIDev" gp_index="10" pci_busid="0000:03:00.0" pci_type="0302 [10de:20b0] [0000:0000] 00" pci_link_speed="0.000000">
            <object type="OSDev" gp_index="11" name="nvml0" subtype="NVML" osdev_type="1"/>
          </object>
          <object type="PCIDev" gp_index="12" pci_busid="0000:03:01.0" pci_type="0207 [15b3:101b] [0000:0000] 00" pci_link_speed="0.000000">
            <object type="OSDev" gp_index="13" name="mlx5_0" osdev_type="3">
              <info name="NodeGUID" value="0200:0000:0100:0000"/>
              <info name="Port1State" value="4"/>
              <info name="Port1LID" value="0x1"/>
              <info name="Port1GID0" value="fe80:0000:0000:0000:0200:0000:0100:0001"/>
            </object>
          </object>
        </object>
      </object>
    </object>
    <object type="Package" os_index="1" cpuset="0x0000000c" complete_cpuset="0x0000000c" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="14">
      <object type="NUMANode" os_index="1" cpuset="0x0000000c" complete_cpuset="0x0000000c" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="15" local_memory="274877906944"/>
      <object type="Core" os_index="2" cpuset="0x00000004" complete_cpuset="0x00000004" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="16">
        <object type="PU" os_index="2" cpuset="0x00000004" complete_cpuset="0x00000004" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="17"/>
      </object>
      <object type="Core" os_index="3" cpuset="0x00000008" complete_cpuset="0x00000008" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="18">
        <object type="PU" os_index="3" cpuset="0x00000008" complete_cpuset="0x00000008" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="19"/>
      </object>
      <object type="Bridge" gp_index="20" bridge_type="0-1" depth="0" bridge_pci="0000:[04-05]">
        <object type="Bridge" gp_index="21" bridge_type="1-1" depth="1" bridge_pci="0000:[05-05]" pci_busid="0000:04:00.0" pci_type="0604 [1000:c030] [0000:0000] 00" pci_link_speed="0.000000">
          <object type="PCIDev" gp_index="22" pci_busid="0000:05:00.0" pci_type="0302 [10de:20b0] [0000:0000] 00" pci_link_speed="0.000000">
            <object type="OSDev" gp_index="23" name="nvml1" subtype="NVML" osdev_type="1"/>
          </object>
          <object type="PCIDev" gp_index="24" pci_busid="0000:05:01.0" pci_type="0207 [15b3:101b] [0000:0000] 00" pci_link_speed="0.000000">
            <object type="OSDev" gp_index="25" name="mlx5_1" osdev_type="3">
              <info name="NodeGUID" value="0200:0000:0100:0010"/>
              <info name="Port1State" value="4"/>
              <info name="Port1LID" value="0x4"/>
              <info name="Port1GID0" value="fe80:0000:0000:0000:0200:0000:0100:0011"/>
            </object>
          </object>
        </object>
      </object>
    </object>
  </object>
  <support name="discovery.pu"/>
  <support name="discovery.numa"/>
  <support name="discovery.numa_memory"/>
  <support name="discovery.disallowed_pu"/>
  <support name="discovery.disallowed_numa"/>
  <support name="custom.exported_support"/>
</topology>
