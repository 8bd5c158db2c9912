<?xml version="1.0" encoding="UTF-8"?>
<machine version="2.0">
 <hwloc_path>.</hwloc_path>
 <network transport="IB">
  <subnet>fe80:0000:0000:0000</subnet>
  <partition name="gpu">
   <explicit size="14">
    <nodes>
     <node mac_addr="0200:0000:0100:0001" type="CA" name="gpu01" hwloc_file="hwloc/gpu01.xml">
      <description>'gpu01 mlx5_0'</description>
     </node>
     <node mac_addr="0200:0000:0100:0011" type="CA" name="gpu01" hwloc_file="hwloc/gpu01.xml">
      <description>'gpu01 mlx5_1'</description>
     </node>
     <node mac_addr="0200:0000:0100:0021" type="CA" name="gpu02" hwloc_file="hwloc/gpu02.diff.xml">
      <description>'gpu02 mlx5_0'</description>
     </node>
     <node mac_addr="0200:0000:0100:0031" type="CA" name="gpu02" hwloc_file="hwloc/gpu02.diff.xml">
      <description>'gpu02 mlx5_1'</description>
     </node>
     <node mac_addr="0200:0000:0100:0041" type="CA" name="gpu03" hwloc_file="hwloc/gpu03.diff.xml">
      <description>'gpu03 mlx5_0'</description>
     </node>
     <node mac_addr="0200:0000:0100:0051" type="CA" name="gpu03" hwloc_file="hwloc/gpu03.diff.xml">
      <description>'gpu03 mlx5_1'</description>
     </node>
     <node mac_addr="0200:0000:0100:0061" type="CA" name="gpu04" hwloc_file="hwloc/gpu04.diff.xml">
      <description>'gpu04 mlx5_0'</description>
     </node>
     <node mac_addr="0200:0000:0100:0071" type="CA" name="gpu04" hwloc_file="hwloc/gpu04.diff.xml">
      <description>'gpu04 mlx5_1'</description>
     </node>
     <node mac_addr="0200:0000:0200:0000" type="SW">
      <description>'MF0;leaf1:MQM8700/U1'</description>
     </node>
     <node mac_addr="0200:0000:0200:0010" type="SW">
      <description>'MF0;leaf2:MQM8700/U1'</description>
     </node>
     <node mac_addr="0200:0000:0200:0020" type="SW">
      <description>'MF0;leaf3:MQM8700/U1'</description>
     </node>
     <node mac_addr="0200:0000:0200:0030" type="SW">
      <description>'MF0;leaf4:MQM8700/U1'</description>
     </node>
     <node mac_addr="0200:0000:0200:0040" type="SW">
      <description>'MF0;spine1:MQM8700/U1'</description>
     </node>
     <node mac_addr="0200:0000:0200:0050" type="SW">
      <description>'MF0;spine2:MQM8700/U1'</description>
     </node>
    </nodes>
    <connexions>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0100:0001</src>
      <dest>0200:0000:0200:0000</dest>
      <links>
       <link srcport="1" destport="1" speed="HDR" width="4x" bandwidth="200.000000" logical_id="0" reverse_logical_id="8">'gpu01 mlx5_0' - 'MF0;leaf1:MQM8700/U1'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0100:0011</src>
      <dest>0200:0000:0200:0010</dest>
      <links>
       <link srcport="1" destport="1" speed="HDR" width="4x" bandwidth="200.000000" logical_id="1" reverse_logical_id="12">'gpu01 mlx5_1' - 'MF0;leaf2:MQM8700/U1'</link>
      </links>
     </connexion>
     <connexion bandwidth="50.000000" nblinks="1">
      <src>0200:0000:0100:0021</src>
      <dest>0200:0000:0200:0000</dest>
      <links>
       <link srcport="1" destport="2" speed="HDR" width="1x" bandwidth="50.000000" logical_id="2" reverse_logical_id="9">'gpu02 mlx5_0' - 'MF0;leaf1:MQM8700/U1'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0100:0031</src>
      <dest>0200:0000:0200:0010</dest>
      <links>
       <link srcport="1" destport="2" speed="HDR" width="4x" bandwidth="200.000000" logical_id="3" reverse_logical_id="13">'gpu02 mlx5_1' - 'MF0;leaf2:MQM8700/U1'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0100:0041</src>
      <dest>0200:0000:0200:0020</dest>
      <links>
       <link srcport="1" destport="1" speed="HDR" width="4x" bandwidth="200.000000" logical_id="4" reverse_logical_id="16">'gpu03 mlx5_0' - 'MF0;leaf3:MQM8700/U1'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0100:0051</src>
      <dest>0200:0000:0200:0030</dest>
      <links>
       <link srcport="1" destport="1" speed="HDR" width="4x" bandwidth="200.000000" logical_id="5" reverse_logical_id="20">'gpu03 mlx5_1' - 'MF0;leaf4:MQM8700/U1'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0100:0061</src>
      <dest>0200:0000:0200:0020</dest>
      <links>
       <link srcport="1" destport="2" speed="HDR" width="4x" bandwidth="200.000000" logical_id="6" reverse_logical_id="17">'gpu04 mlx5_0' - 'MF0;leaf3:MQM8700/U1'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0100:0071</src>
      <dest>0200:0000:0200:0030</dest>
      <links>
       <link srcport="1" destport="2" speed="HDR" width="4x" bandwidth="200.000000" logical_id="7" reverse_logical_id="21">'gpu04 mlx5_1' - 'MF0;leaf4:MQM8700/U1'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0200:0000</src>
      <dest>0200:0000:0100:0001</dest>
      <links>
       <link srcport="1" destport="1" speed="HDR" width="4x" bandwidth="200.000000" logical_id="8" reverse_logical_id="0">'MF0;leaf1:MQM8700/U1' - 'gpu01 mlx5_0'</link>
      </links>
     </connexion>
     <connexion bandwidth="50.000000" nblinks="1">
      <src>0200:0000:0200:0000</src>
      <dest>0200:0000:0100:0021</dest>
      <links>
       <link srcport="2" destport="1" speed="HDR" width="1x" bandwidth="50.000000" logical_id="9" reverse_logical_id="2">'MF0;leaf1:MQM8700/U1' - 'gpu02 mlx5_0'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0200:0000</src>
      <dest>0200:0000:0200:0040</dest>
      <links>
       <link srcport="3" destport="1" speed="HDR" width="4x" bandwidth="200.000000" logical_id="10" reverse_logical_id="23">'MF0;leaf1:MQM8700/U1' - 'MF0;spine1:MQM8700/U1'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0200:0000</src>
      <dest>0200:0000:0200:0050</dest>
      <links>
       <link srcport="4" destport="1" speed="HDR" width="4x" bandwidth="200.000000" logical_id="11" reverse_logical_id="26">'MF0;leaf1:MQM8700/U1' - 'MF0;spine2:MQM8700/U1'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0200:0010</src>
      <dest>0200:0000:0100:0011</dest>
      <links>
       <link srcport="1" destport="1" speed="HDR" width="4x" bandwidth="200.000000" logical_id="12" reverse_logical_id="1">'MF0;leaf2:MQM8700/U1' - 'gpu01 mlx5_1'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0200:0010</src>
      <dest>0200:0000:0100:0031</dest>
      <links>
       <link srcport="2" destport="1" speed="HDR" width="4x" bandwidth="200.000000" logical_id="13" reverse_logical_id="3">'MF0;leaf2:MQM8700/U1' - 'gpu02 mlx5_1'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0200:0010</src>
      <dest>0200:0000:0200:0040</dest>
      <links>
       <link srcport="3" destport="2" speed="HDR" width="4x" bandwidth="200.000000" logical_id="14" reverse_logical_id="24">'MF0;leaf2:MQM8700/U1' - 'MF0;spine1:MQM8700/U1'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0200:0010</src>
      <dest>0200:0000:0200:0050</dest>
      <links>
       <link srcport="4" destport="2" speed="HDR" width="4x" bandwidth="200.000000" logical_id="15" reverse_logical_id="27">'MF0;leaf2:MQM8700/U1' - 'MF0;spine2:MQM8700/U1'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0200:0020</src>
      <dest>0200:0000:0100:0041</dest>
      <links>
       <link srcport="1" destport="1" speed="HDR" width="4x" bandwidth="200.000000" logical_id="16" reverse_logical_id="4">'MF0;leaf3:MQM8700/U1' - 'gpu03 mlx5_0'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0200:0020</src>
      <dest>0200:0000:0100:0061</dest>
      <links>
       <link srcport="2" destport="1" speed="HDR" width="4x" bandwidth="200.000000" logical_id="17" reverse_logical_id="6">'MF0;leaf3:MQM8700/U1' - 'gpu04 mlx5_0'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0200:0020</src>
      <dest>0200:0000:0200:0040</dest>
      <links>
       <link srcport="3" destport="3" speed="HDR" width="4x" bandwidth="200.000000" logical_id="18" reverse_logical_id="25">'MF0;leaf3:MQM8700/U1' - 'MF0;spine1:MQM8700/U1'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0200:0020</src>
      <dest>0200:0000:0200:0050</dest>
      <links>
       <link srcport="4" destport="3" speed="HDR" width="4x" bandwidth="200.000000" logical_id="19" reverse_logical_id="28">'MF0;leaf3:MQM8700/U1' - 'MF0;spine2:MQM8700/U1'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0200:0030</src>
      <dest>0200:0000:0100:0051</dest>
      <links>
       <link srcport="1" destport="1" speed="HDR" width="4x" bandwidth="200.000000" logical_id="20" reverse_logical_id="5">'MF0;leaf4:MQM8700/U1' - 'gpu03 mlx5_1'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0200:0030</src>
      <dest>0200:0000:0100:0071</dest>
      <links>
       <link srcport="2" destport="1" speed="HDR" width="4x" bandwidth="200.000000" logical_id="21" reverse_logical_id="7">'MF0;leaf4:MQM8700/U1' - 'gpu04 mlx5_1'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0200:0030</src>
      <dest>0200:0000:0200:0050</dest>
      <links>
       <link srcport="4" destport="4" speed="HDR" width="4x" bandwidth="200.000000" logical_id="22" reverse_logical_id="29">'MF0;leaf4:MQM8700/U1' - 'MF0;spine2:MQM8700/U1'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0200:0040</src>
      <dest>0200:0000:0200:0000</dest>
      <links>
       <link srcport="1" destport="3" speed="HDR" width="4x" bandwidth="200.000000" logical_id="23" reverse_logical_id="10">'MF0;spine1:MQM8700/U1' - 'MF0;leaf1:MQM8700/U1'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0200:0040</src>
      <dest>0200:0000:0200:0010</dest>
      <links>
       <link srcport="2" destport="3" speed="HDR" width="4x" bandwidth="200.000000" logical_id="24" reverse_logical_id="14">'MF0;spine1:MQM8700/U1' - 'MF0;leaf2:MQM8700/U1'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0200:0040</src>
      <dest>0200:0000:0200:0020</dest>
      <links>
       <link srcport="3" destport="3" speed="HDR" width="4x" bandwidth="200.000000" logical_id="25" reverse_logical_id="18">'MF0;spine1:MQM8700/U1' - 'MF0;leaf3:MQM8700/U1'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0200:0050</src>
      <dest>0200:0000:0200:0000</dest>
      <links>
       <link srcport="1" destport="4" speed="HDR" width="4x" bandwidth="200.000000" logical_id="26" reverse_logical_id="11">'MF0;spine2:MQM8700/U1' - 'MF0;leaf1:MQM8700/U1'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0200:0050</src>
      <dest>0200:0000:0200:0010</dest>
      <links>
       <link srcport="2" destport="4" speed="HDR" width="4x" bandwidth="200.000000" logical_id="27" reverse_logical_id="15">'MF0;spine2:MQM8700/U1' - 'MF0;leaf2:MQM8700/U1'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0200:0050</src>
      <dest>0200:0000:0200:0020</dest>
      <links>
       <link srcport="3" destport="4" speed="HDR" width="4x" bandwidth="200.000000" logical_id="28" reverse_logical_id="19">'MF0;spine2:MQM8700/U1' - 'MF0;leaf3:MQM8700/U1'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="1">
      <src>0200:0000:0200:0050</src>
      <dest>0200:0000:0200:0030</dest>
      <links>
       <link srcport="4" destport="4" speed="HDR" width="4x" bandwidth="200.000000" logical_id="29" reverse_logical_id="22">'MF0;spine2:MQM8700/U1' - 'MF0;leaf4:MQM8700/U1'</link>
      </links>
     </connexion>
    </connexions>
   </explicit>
  </partition>
 </network>
 <ibfabric version="1" name="IB-fe80:0000:0000:0000" subnet="fe80:0000:0000:0000" managers="1" cables="15">
  <provenance time="2026-12-31T10:27:43Z">
   <note key="port">ibsim0:1</note>
   <note key="port_guid">0x0200000001000001</note>
   <note key="sm_lid">1</note>
   <note key="mads">217</note>
   <note key="retries">0</note>
   <note key="local_time">2026-12-31T10:27:43+0000</note>
   <note key="host">admin1</note>
   <note key="os">Linux 7.3.0-fc-v793 x86_64</note>
   <note key="user">root</note>
   <note key="command">netloc gather --inventory --counters --meta site=example --hwloc-dir sim/hosts -o snapshot</note>
   <note key="version">hwloc-netloc 1.1.0</note>
   <meta key="site">example</meta>
  </provenance>
  <device guid="0200:0000:0100:0000" kind="CA" ports="1" system_guid="0200:0000:0100:0000" vendor_id="0x2c9" device_id="0x101b" firmware="20.39.1002" name="gpu01" adapter="mlx5_0" naming="hwloc" hwloc="full">
   <description>gpu01 mlx5_0</description>
   <text name="psid">MT_0000000223</text>
   <port num="1" guid="0200:0000:0100:0001" lid="1" lmc="0" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" sm_state="master" sm_priority="0" peer="0200:0000:0200:0000" peer_port="1">
    <text name="pkeys">0xffff</text>
    <counters xmit_data="88776" rcv_data="88848" xmit_packets="1233" rcv_packets="1234" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
  </device>
  <device guid="0200:0000:0100:0010" kind="CA" ports="1" system_guid="0200:0000:0100:0010" device_id="0x101b" firmware="20.39.1002" name="gpu01" adapter="mlx5_1" naming="hwloc" hwloc="full">
   <description>gpu01 mlx5_1</description>
   <text name="psid">MT_0000000223</text>
   <port num="1" guid="0200:0000:0100:0011" lid="4" lmc="0" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0200:0010" peer_port="1">
    <text name="pkeys">0xffff</text>
    <counters xmit_data="3096" rcv_data="3168" xmit_packets="43" rcv_packets="44" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
  </device>
  <device guid="0200:0000:0100:0020" kind="CA" ports="1" system_guid="0200:0000:0100:0020" device_id="0x101b" firmware="20.39.1002" name="gpu02" adapter="mlx5_0" naming="hwloc" hwloc="diff">
   <description>gpu02 mlx5_0</description>
   <text name="psid">MT_0000000223</text>
   <port num="1" guid="0200:0000:0100:0021" lid="6" lmc="0" state="Active" physical="LinkUp" mtu="2048" width="1x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0200:0000" peer_port="2">
    <text name="pkeys">0xffff</text>
    <counters xmit_data="3096" rcv_data="3168" xmit_packets="43" rcv_packets="44" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
  </device>
  <device guid="0200:0000:0100:0030" kind="CA" ports="1" system_guid="0200:0000:0100:0030" device_id="0x101b" firmware="20.39.1002" name="gpu02" adapter="mlx5_1" naming="hwloc" hwloc="diff">
   <description>gpu02 mlx5_1</description>
   <text name="psid">MT_0000000223</text>
   <port num="1" guid="0200:0000:0100:0031" lid="8" lmc="0" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0200:0010" peer_port="2">
    <text name="pkeys">0xffff</text>
    <counters xmit_data="3096" rcv_data="3168" xmit_packets="43" rcv_packets="44" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
  </device>
  <device guid="0200:0000:0100:0040" kind="CA" ports="1" system_guid="0200:0000:0100:0040" device_id="0x101b" firmware="20.39.1002" name="gpu03" adapter="mlx5_0" naming="hwloc" hwloc="diff">
   <description>gpu03 mlx5_0</description>
   <text name="psid">MT_0000000223</text>
   <port num="1" guid="0200:0000:0100:0041" lid="10" lmc="0" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0200:0020" peer_port="1">
    <text name="pkeys">0xffff</text>
    <counters xmit_data="3096" rcv_data="3168" xmit_packets="43" rcv_packets="44" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
  </device>
  <device guid="0200:0000:0100:0050" kind="CA" ports="1" system_guid="0200:0000:0100:0050" device_id="0x101b" firmware="20.39.1002" name="gpu03" adapter="mlx5_1" naming="hwloc" hwloc="diff">
   <description>gpu03 mlx5_1</description>
   <text name="psid">MT_0000000223</text>
   <port num="1" guid="0200:0000:0100:0051" lid="12" lmc="0" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0200:0030" peer_port="1">
    <text name="pkeys">0xffff</text>
    <counters xmit_data="3240" rcv_data="3312" xmit_packets="45" rcv_packets="46" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
  </device>
  <device guid="0200:0000:0100:0060" kind="CA" ports="1" system_guid="0200:0000:0100:0060" device_id="0x101b" firmware="20.39.1002" name="gpu04" adapter="mlx5_0" naming="hwloc" hwloc="diff">
   <description>gpu04 mlx5_0</description>
   <text name="psid">MT_0000000223</text>
   <port num="1" guid="0200:0000:0100:0061" lid="13" lmc="0" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0200:0020" peer_port="2">
    <text name="pkeys">0xffff</text>
    <counters xmit_data="3096" rcv_data="3168" xmit_packets="43" rcv_packets="44" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
  </device>
  <device guid="0200:0000:0100:0070" kind="CA" ports="1" system_guid="0200:0000:0100:0070" device_id="0x101b" firmware="20.39.1002" name="gpu04" adapter="mlx5_1" naming="hwloc" hwloc="diff">
   <description>gpu04 mlx5_1</description>
   <text name="psid">MT_0000000223</text>
   <port num="1" guid="0200:0000:0100:0071" lid="14" lmc="0" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0200:0030" peer_port="2">
    <text name="pkeys">0xffff</text>
    <counters xmit_data="3240" rcv_data="3312" xmit_packets="45" rcv_packets="46" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
  </device>
  <device guid="0200:0000:0200:0000" kind="SW" ports="6" system_guid="0200:0000:0200:0000" device_id="0xd2f0" firmware="20.39.1002" adaptive_routing="false" name="leaf1" naming="description">
   <description>MF0;leaf1:MQM8700/U1</description>
   <text name="psid">MT_0000000223</text>
   <port num="0" guid="0200:0000:0200:0000" lid="2" lmc="0" state="Active" physical="LinkUp" mtu="256">
    <text name="pkeys">0xffff</text>
   </port>
   <port num="1" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0100:0000" peer_port="1">
    <counters xmit_data="88776" rcv_data="88776" xmit_packets="1233" rcv_packets="1233" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
   <port num="2" state="Active" physical="LinkUp" mtu="2048" width="1x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0100:0020" peer_port="1">
    <counters xmit_data="3168" rcv_data="3168" xmit_packets="44" rcv_packets="44" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
   <port num="3" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0200:0040" peer_port="1">
    <counters xmit_data="47016" rcv_data="48168" xmit_packets="653" rcv_packets="669" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
   <port num="4" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0200:0050" peer_port="1">
    <counters xmit_data="28656" rcv_data="27576" xmit_packets="398" rcv_packets="383" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="3" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
   <port num="5" state="Down" physical="Polling"/>
   <port num="6" state="Down" physical="Polling"/>
   <lft first="0" count="15">ff0100030303020404030304040404</lft>
  </device>
  <device guid="0200:0000:0200:0010" kind="SW" ports="6" system_guid="0200:0000:0200:0010" device_id="0xd2f0" firmware="20.39.1002" adaptive_routing="false" name="leaf2" naming="description">
   <description>MF0;leaf2:MQM8700/U1</description>
   <text name="psid">MT_0000000223</text>
   <port num="0" guid="0200:0000:0200:0010" lid="3" lmc="0" state="Active" physical="LinkUp" mtu="256">
    <text name="pkeys">0xffff</text>
   </port>
   <port num="1" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0100:0010" peer_port="1">
    <counters xmit_data="3168" rcv_data="3168" xmit_packets="44" rcv_packets="44" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
   <port num="2" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0100:0030" peer_port="1">
    <counters xmit_data="3168" rcv_data="3168" xmit_packets="44" rcv_packets="44" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
   <port num="3" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0200:0040" peer_port="2">
    <counters xmit_data="14256" rcv_data="13896" xmit_packets="198" rcv_packets="193" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
   <port num="4" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0200:0050" peer_port="2">
    <counters xmit_data="4176" rcv_data="4608" xmit_packets="58" rcv_packets="64" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
   <port num="5" state="Down" physical="Polling"/>
   <port num="6" state="Down" physical="Polling"/>
   <lft first="0" count="15">ff0303000103040402030304040404</lft>
  </device>
  <device guid="0200:0000:0200:0020" kind="SW" ports="6" system_guid="0200:0000:0200:0020" device_id="0xd2f0" firmware="20.39.1002" adaptive_routing="false" name="leaf3" naming="description">
   <description>MF0;leaf3:MQM8700/U1</description>
   <text name="psid">MT_0000000223</text>
   <port num="0" guid="0200:0000:0200:0020" lid="5" lmc="0" state="Active" physical="LinkUp" mtu="256">
    <text name="pkeys">0xffff</text>
   </port>
   <port num="1" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0100:0040" peer_port="1">
    <counters xmit_data="3168" rcv_data="3168" xmit_packets="44" rcv_packets="44" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
   <port num="2" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0100:0060" peer_port="1">
    <counters xmit_data="3168" rcv_data="3168" xmit_packets="44" rcv_packets="44" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
   <port num="3" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0200:0040" peer_port="3">
    <counters xmit_data="14256" rcv_data="13896" xmit_packets="198" rcv_packets="193" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
   <port num="4" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0200:0050" peer_port="3">
    <counters xmit_data="4176" rcv_data="4608" xmit_packets="58" rcv_packets="64" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
   <port num="5" state="Down" physical="Polling"/>
   <port num="6" state="Down" physical="Polling"/>
   <lft first="0" count="15">ff0303030300040404030104040204</lft>
  </device>
  <device guid="0200:0000:0200:0030" kind="SW" ports="6" system_guid="0200:0000:0200:0030" device_id="0xd2f0" firmware="20.39.1002" adaptive_routing="false" name="leaf4" naming="description">
   <description>MF0;leaf4:MQM8700/U1</description>
   <text name="psid">MT_0000000223</text>
   <port num="0" guid="0200:0000:0200:0030" lid="7" lmc="0" state="Active" physical="LinkUp" mtu="256">
    <text name="pkeys">0xffff</text>
   </port>
   <port num="1" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0100:0050" peer_port="1">
    <counters xmit_data="3312" rcv_data="3312" xmit_packets="46" rcv_packets="46" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
   <port num="2" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0100:0070" peer_port="1">
    <counters xmit_data="3312" rcv_data="3312" xmit_packets="46" rcv_packets="46" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
   <port num="3" state="Down" physical="Polling"/>
   <port num="4" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0200:0050" peer_port="4">
    <counters xmit_data="9648" rcv_data="9936" xmit_packets="134" rcv_packets="138" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
   <port num="5" state="Down" physical="Polling"/>
   <port num="6" state="Down" physical="Polling"/>
   <lft first="0" count="15">ff0404040404040004040404010402</lft>
  </device>
  <device guid="0200:0000:0200:0040" kind="SW" ports="6" system_guid="0200:0000:0200:0040" device_id="0xd2f0" firmware="20.39.1002" adaptive_routing="false" name="spine1" naming="description">
   <description>MF0;spine1:MQM8700/U1</description>
   <text name="psid">MT_0000000223</text>
   <port num="0" guid="0200:0000:0200:0040" lid="9" lmc="0" state="Active" physical="LinkUp" mtu="256">
    <text name="pkeys">0xffff</text>
   </port>
   <port num="1" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0200:0000" peer_port="3">
    <counters xmit_data="47664" rcv_data="46584" xmit_packets="662" rcv_packets="647" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
   <port num="2" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0200:0010" peer_port="3">
    <counters xmit_data="13824" rcv_data="14256" xmit_packets="192" rcv_packets="198" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
   <port num="3" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0200:0020" peer_port="3">
    <counters xmit_data="13896" rcv_data="14328" xmit_packets="193" rcv_packets="199" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
   <port num="4" state="Down" physical="Polling"/>
   <port num="5" state="Down" physical="Polling"/>
   <port num="6" state="Down" physical="Polling"/>
   <lft first="0" count="15">ff0101020203010302000301010302</lft>
  </device>
  <device guid="0200:0000:0200:0050" kind="SW" ports="6" system_guid="0200:0000:0200:0050" device_id="0xd2f0" firmware="20.39.1002" adaptive_routing="false" name="spine2" naming="description">
   <description>MF0;spine2:MQM8700/U1</description>
   <text name="psid">MT_0000000223</text>
   <port num="0" guid="0200:0000:0200:0050" lid="11" lmc="0" state="Active" physical="LinkUp" mtu="256">
    <text name="pkeys">0xffff</text>
   </port>
   <port num="1" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0200:0000" peer_port="4">
    <counters xmit_data="27144" rcv_data="28296" xmit_packets="377" rcv_packets="393" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
   <port num="2" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0200:0010" peer_port="4">
    <counters xmit_data="4608" rcv_data="4176" xmit_packets="64" rcv_packets="58" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
   <port num="3" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0200:0020" peer_port="4">
    <counters xmit_data="4608" rcv_data="4176" xmit_packets="64" rcv_packets="58" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
   <port num="4" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="HDR" max_width="12x" max_speed="HDR" peer="0200:0000:0200:0030" peer_port="4">
    <counters xmit_data="9936" rcv_data="9720" xmit_packets="138" rcv_packets="135" xmit_wait="0" symbol_errors="0" link_recoveries="0" link_downs="0" rcv_errors="0" rcv_remote_physical_errors="0" rcv_switch_relay_errors="0" xmit_discards="0" xmit_constraint_errors="0" rcv_constraint_errors="0" link_integrity_errors="0" buffer_overruns="0" vl15_dropped="0"/>
   </port>
   <port num="5" state="Down" physical="Polling"/>
   <port num="6" state="Down" physical="Polling"/>
   <lft first="0" count="15">ff0101020203010402010300040304</lft>
  </device>
  <digest>04eeeb3581382601faaeca69cf9808be</digest>
 </ibfabric>
</machine>
