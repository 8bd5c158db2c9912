<?xml version="1.0" encoding="UTF-8"?>
<machine version="2.0">
 <hwloc_path>.</hwloc_path>
 <network transport="IB">
  <subnet>fe80:0000:0000:0000</subnet>
  <partition name="ANONYMOUS">
   <explicit size="2">
    <nodes>
     <node mac_addr="0002:c903:0000:0103" type="CA" name="adapter-0002c90300000102">
      <description>'it's (odd) _&amp;&gt; é'</description>
     </node>
     <node mac_addr="0002:c902:0000:0100" type="SW">
      <description>'first switch'</description>
     </node>
    </nodes>
    <connexions>
     <connexion bandwidth="40.000000" nblinks="1">
      <src>0002:c903:0000:0103</src>
      <dest>0002:c902:0000:0100</dest>
      <links>
       <link srcport="1" destport="2" speed="FDR10" width="4x" bandwidth="40.000000" logical_id="1" reverse_logical_id="12">'it's (odd) _&amp;&gt; é' - 'first switch'</link>
      </links>
     </connexion>
     <connexion bandwidth="40.000000" nblinks="1">
      <src>0002:c902:0000:0100</src>
      <dest>0002:c903:0000:0103</dest>
      <links>
       <link srcport="2" destport="1" speed="FDR10" width="4x" bandwidth="40.000000" logical_id="12" reverse_logical_id="1">'first switch' - 'it's (odd) _&amp;&gt; é'</link>
      </links>
     </connexion>
    </connexions>
   </explicit>
  </partition>
  <partition name="OTHER">
   <explicit size="2">
    <nodes>
     <node mac_addr="0002:c903:0000:0105" type="CA" name="012345678901234567890123456789012345678901234567890123456789012">
      <description>'012345678901234567890123456789012345678901234567890123456789012'</description>
     </node>
     <node mac_addr="0002:c902:0000:0100" type="SW">
      <description>'first switch'</description>
     </node>
    </nodes>
    <connexions>
     <connexion bandwidth="13.636000" nblinks="1">
      <src>0002:c903:0000:0105</src>
      <dest>0002:c902:0000:0100</dest>
      <links>
       <link srcport="1" destport="3" speed="FDR" width="1x" bandwidth="13.636000" logical_id="0" reverse_logical_id="11">'012345678901234567890123456789012345678901234567890123456789012' - 'first switch'</link>
      </links>
     </connexion>
     <connexion bandwidth="13.636000" nblinks="1">
      <src>0002:c902:0000:0100</src>
      <dest>0002:c903:0000:0105</dest>
      <links>
       <link srcport="3" destport="1" speed="FDR" width="1x" bandwidth="13.636000" logical_id="11" reverse_logical_id="0">'first switch' - '012345678901234567890123456789012345678901234567890123456789012'</link>
      </links>
     </connexion>
    </connexions>
   </explicit>
  </partition>
  <partition name="dual">
   <explicit size="4">
    <nodes>
     <node mac_addr="0002:c903:0000:010d" type="CA" name="dual">
      <description>'dual'</description>
     </node>
     <node mac_addr="0002:c903:0000:010e" type="CA" name="dual">
      <description>'dual'</description>
     </node>
     <node mac_addr="0002:c902:0000:0101" type="SW">
      <description>'254 ports'</description>
     </node>
     <node mac_addr="0002:c902:0000:0100" type="SW">
      <description>'first switch'</description>
     </node>
    </nodes>
    <connexions>
     <connexion bandwidth="32.000000" nblinks="1">
      <src>0002:c903:0000:010d</src>
      <dest>0002:c902:0000:0100</dest>
      <links>
       <link srcport="1" destport="7" speed="DDR" width="8x" bandwidth="32.000000" logical_id="2" reverse_logical_id="13">'dual' - 'first switch'</link>
      </links>
     </connexion>
     <connexion bandwidth="8.000000" nblinks="1">
      <src>0002:c903:0000:010e</src>
      <dest>0002:c902:0000:0101</dest>
      <links>
       <link srcport="2" destport="254" speed="SDR" width="4x" bandwidth="8.000000" logical_id="3" reverse_logical_id="8">'dual' - '254 ports'</link>
      </links>
     </connexion>
     <connexion bandwidth="8.000000" nblinks="1">
      <src>0002:c902:0000:0101</src>
      <dest>0002:c903:0000:010e</dest>
      <links>
       <link srcport="254" destport="2" speed="SDR" width="4x" bandwidth="8.000000" logical_id="8" reverse_logical_id="3">'254 ports' - 'dual'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="2">
      <src>0002:c902:0000:0101</src>
      <dest>0002:c902:0000:0100</dest>
      <links>
       <link srcport="1" destport="9" speed="EDR" width="4x" bandwidth="100.000000" logical_id="9" reverse_logical_id="18">'254 ports' - 'first switch'</link>
       <link srcport="200" destport="10" speed="EDR" width="4x" bandwidth="100.000000" logical_id="10" reverse_logical_id="19">'254 ports' - 'first switch'</link>
      </links>
     </connexion>
     <connexion bandwidth="32.000000" nblinks="1">
      <src>0002:c902:0000:0100</src>
      <dest>0002:c903:0000:010d</dest>
      <links>
       <link srcport="7" destport="1" speed="DDR" width="8x" bandwidth="32.000000" logical_id="13" reverse_logical_id="2">'first switch' - 'dual'</link>
      </links>
     </connexion>
     <connexion bandwidth="200.000000" nblinks="2">
      <src>0002:c902:0000:0100</src>
      <dest>0002:c902:0000:0101</dest>
      <links>
       <link srcport="9" destport="1" speed="EDR" width="4x" bandwidth="100.000000" logical_id="18" reverse_logical_id="9">'first switch' - '254 ports'</link>
       <link srcport="10" destport="200" speed="EDR" width="4x" bandwidth="100.000000" logical_id="19" reverse_logical_id="10">'first switch' - '254 ports'</link>
      </links>
     </connexion>
    </connexions>
   </explicit>
  </partition>
  <partition name="edr">
   <explicit size="2">
    <nodes>
     <node mac_addr="0002:c903:0000:0107" type="CA" name="edr">
      <description>'edr'</description>
     </node>
     <node mac_addr="0002:c902:0000:0100" type="SW">
      <description>'first switch'</description>
     </node>
    </nodes>
    <connexions>
     <connexion bandwidth="300.000000" nblinks="1">
      <src>0002:c903:0000:0107</src>
      <dest>0002:c902:0000:0100</dest>
      <links>
       <link srcport="1" destport="4" speed="EDR" width="12x" bandwidth="300.000000" logical_id="4" reverse_logical_id="14">'edr' - 'first switch'</link>
      </links>
     </connexion>
     <connexion bandwidth="300.000000" nblinks="1">
      <src>0002:c902:0000:0100</src>
      <dest>0002:c903:0000:0107</dest>
      <links>
       <link srcport="4" destport="1" speed="EDR" width="12x" bandwidth="300.000000" logical_id="14" reverse_logical_id="4">'first switch' - 'edr'</link>
      </links>
     </connexion>
    </connexions>
   </explicit>
  </partition>
  <partition name="hdr">
   <explicit size="2">
    <nodes>
     <node mac_addr="0002:c903:0000:0109" type="CA" name="hdr">
      <description>'hdr'</description>
     </node>
     <node mac_addr="0002:c902:0000:0100" type="SW">
      <description>'first switch'</description>
     </node>
    </nodes>
    <connexions>
     <connexion bandwidth="100.000000" nblinks="1">
      <src>0002:c903:0000:0109</src>
      <dest>0002:c902:0000:0100</dest>
      <links>
       <link srcport="1" destport="5" speed="HDR" width="2x" bandwidth="100.000000" logical_id="5" reverse_logical_id="15">'hdr' - 'first switch'</link>
      </links>
     </connexion>
     <connexion bandwidth="100.000000" nblinks="1">
      <src>0002:c902:0000:0100</src>
      <dest>0002:c903:0000:0109</dest>
      <links>
       <link srcport="5" destport="1" speed="HDR" width="2x" bandwidth="100.000000" logical_id="15" reverse_logical_id="5">'first switch' - 'hdr'</link>
      </links>
     </connexion>
    </connexions>
   </explicit>
  </partition>
  <partition name="ndr">
   <explicit size="2">
    <nodes>
     <node mac_addr="0002:c903:0000:010b" type="CA" name="ndr">
      <description>'ndr'</description>
     </node>
     <node mac_addr="0002:c902:0000:0100" type="SW">
      <description>'first switch'</description>
     </node>
    </nodes>
    <connexions>
     <connexion bandwidth="8.000000" nblinks="1">
      <src>0002:c903:0000:010b</src>
      <dest>0002:c902:0000:0100</dest>
      <links>
       <link srcport="1" destport="6" speed="SDR" width="4x" bandwidth="8.000000" logical_id="6" reverse_logical_id="16">'ndr' - 'first switch'</link>
      </links>
     </connexion>
     <connexion bandwidth="8.000000" nblinks="1">
      <src>0002:c902:0000:0100</src>
      <dest>0002:c903:0000:010b</dest>
      <links>
       <link srcport="6" destport="1" speed="SDR" width="4x" bandwidth="8.000000" logical_id="16" reverse_logical_id="6">'first switch' - 'ndr'</link>
      </links>
     </connexion>
    </connexions>
   </explicit>
  </partition>
  <partition name="node">
   <explicit size="2">
    <nodes>
     <node mac_addr="0002:c903:0000:0101" type="CA" name="node0">
      <description>'node0 mlx4_0'</description>
     </node>
     <node mac_addr="0002:c902:0000:0100" type="SW">
      <description>'first switch'</description>
     </node>
    </nodes>
    <connexions>
     <connexion bandwidth="32.000000" nblinks="1">
      <src>0002:c903:0000:0101</src>
      <dest>0002:c902:0000:0100</dest>
      <links>
       <link srcport="1" destport="1" speed="QDR" width="4x" bandwidth="32.000000" logical_id="7" reverse_logical_id="17">'node0 mlx4_0' - 'first switch'</link>
      </links>
     </connexion>
     <connexion bandwidth="32.000000" nblinks="1">
      <src>0002:c902:0000:0100</src>
      <dest>0002:c903:0000:0101</dest>
      <links>
       <link srcport="1" destport="1" speed="QDR" width="4x" bandwidth="32.000000" logical_id="17" reverse_logical_id="7">'first switch' - 'node0 mlx4_0'</link>
      </links>
     </connexion>
    </connexions>
   </explicit>
  </partition>
  <partition name="/extra+structural/">
   <explicit size="0">
    <nodes/>
    <connexions>
     <connexion bandwidth="200.000000" nblinks="2">
      <src>0002:c902:0000:0100</src>
      <dest>0002:c902:0000:0100</dest>
      <links>
       <link srcport="11" destport="12" speed="EDR" width="4x" bandwidth="100.000000" logical_id="20" reverse_logical_id="21">'first switch' - 'first switch'</link>
       <link srcport="12" destport="11" speed="EDR" width="4x" bandwidth="100.000000" logical_id="21" reverse_logical_id="20">'first switch' - 'first switch'</link>
      </links>
     </connexion>
    </connexions>
   </explicit>
  </partition>
 </network>
 <ibfabric version="1" name="IB-fe80:0000:0000:0000" subnet="fe80:0000:0000:0000" cables="12">
  <provenance time="2026-12-25T14:30:01Z">
   <note key="port">ibsim0:1</note>
   <note key="port_guid">0x0002c90300000101</note>
   <note key="sm_lid">1</note>
   <note key="mads">310</note>
   <note key="retries">0</note>
   <note key="local_time">2026-12-25T14:30:01+0000</note>
   <note key="host">admin1</note>
   <note key="os">Linux 6.1.0 x86_64</note>
   <note key="user">root</note>
   <note key="command">netloc gather -o snapshot --meta site=example</note>
   <note key="version">hwloc-netloc 1.0.0</note>
   <meta key="site">example</meta>
  </provenance>
  <device guid="0002:c902:0000:0100" kind="SW" ports="12" system_guid="0002:c902:0000:0100" device_id="0xc738" name="first-switch" naming="description">
   <description>first switch</description>
   <port num="0" guid="0002:c902:0000:0100" lid="2" lmc="0" state="Active" physical="LinkUp" mtu="256"/>
   <port num="1" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="QDR" peer="0002:c903:0000:0100" peer_port="1"/>
   <port num="2" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="FDR10" peer="0002:c903:0000:0102" peer_port="1"/>
   <port num="3" state="Active" physical="LinkUp" mtu="2048" width="1x" speed="FDR" peer="0002:c903:0000:0104" peer_port="1"/>
   <port num="4" state="Active" physical="LinkUp" mtu="2048" width="12x" speed="EDR" peer="0002:c903:0000:0106" peer_port="1"/>
   <port num="5" state="Active" physical="LinkUp" mtu="2048" width="2x" speed="HDR" peer="0002:c903:0000:0108" peer_port="1"/>
   <port num="6" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="SDR" peer="0002:c903:0000:010a" peer_port="1"/>
   <port num="7" state="Active" physical="LinkUp" mtu="2048" width="8x" speed="DDR" peer="0002:c903:0000:010c" peer_port="1"/>
   <port num="8" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="SDR" peer="0002:c904:0000:0100" peer_port="1"/>
   <port num="9" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="EDR" peer="0002:c902:0000:0101" peer_port="1"/>
   <port num="10" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="EDR" peer="0002:c902:0000:0101" peer_port="200"/>
   <port num="11" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="EDR" peer="0002:c902:0000:0100" peer_port="12"/>
   <port num="12" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="EDR" peer="0002:c902:0000:0100" peer_port="11"/>
   <lft first="0" count="12">ff01000a0802030405060709</lft>
  </device>
  <device guid="0002:c902:0000:0101" kind="SW" ports="254" system_guid="0002:c902:0000:0101" device_id="0xc738" name="254-ports" naming="description">
   <description>254 ports</description>
   <port num="0" guid="0002:c902:0000:0101" lid="3" lmc="0" state="Active" physical="LinkUp" mtu="256"/>
   <port num="1" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="EDR" peer="0002:c902:0000:0100" peer_port="9"/>
   <port num="2" state="Down" physical="Polling"/>
   <port num="3" state="Down" physical="Polling"/>
   <port num="4" state="Down" physical="Polling"/>
   <port num="5" state="Down" physical="Polling"/>
   <port num="6" state="Down" physical="Polling"/>
   <port num="7" state="Down" physical="Polling"/>
   <port num="8" state="Down" physical="Polling"/>
   <port num="9" state="Down" physical="Polling"/>
   <port num="10" state="Down" physical="Polling"/>
   <port num="11" state="Down" physical="Polling"/>
   <port num="12" state="Down" physical="Polling"/>
   <port num="13" state="Down" physical="Polling"/>
   <port num="14" state="Down" physical="Polling"/>
   <port num="15" state="Down" physical="Polling"/>
   <port num="16" state="Down" physical="Polling"/>
   <port num="17" state="Down" physical="Polling"/>
   <port num="18" state="Down" physical="Polling"/>
   <port num="19" state="Down" physical="Polling"/>
   <port num="20" state="Down" physical="Polling"/>
   <port num="21" state="Down" physical="Polling"/>
   <port num="22" state="Down" physical="Polling"/>
   <port num="23" state="Down" physical="Polling"/>
   <port num="24" state="Down" physical="Polling"/>
   <port num="25" state="Down" physical="Polling"/>
   <port num="26" state="Down" physical="Polling"/>
   <port num="27" state="Down" physical="Polling"/>
   <port num="28" state="Down" physical="Polling"/>
   <port num="29" state="Down" physical="Polling"/>
   <port num="30" state="Down" physical="Polling"/>
   <port num="31" state="Down" physical="Polling"/>
   <port num="32" state="Down" physical="Polling"/>
   <port num="33" state="Down" physical="Polling"/>
   <port num="34" state="Down" physical="Polling"/>
   <port num="35" state="Down" physical="Polling"/>
   <port num="36" state="Down" physical="Polling"/>
   <port num="37" state="Down" physical="Polling"/>
   <port num="38" state="Down" physical="Polling"/>
   <port num="39" state="Down" physical="Polling"/>
   <port num="40" state="Down" physical="Polling"/>
   <port num="41" state="Down" physical="Polling"/>
   <port num="42" state="Down" physical="Polling"/>
   <port num="43" state="Down" physical="Polling"/>
   <port num="44" state="Down" physical="Polling"/>
   <port num="45" state="Down" physical="Polling"/>
   <port num="46" state="Down" physical="Polling"/>
   <port num="47" state="Down" physical="Polling"/>
   <port num="48" state="Down" physical="Polling"/>
   <port num="49" state="Down" physical="Polling"/>
   <port num="50" state="Down" physical="Polling"/>
   <port num="51" state="Down" physical="Polling"/>
   <port num="52" state="Down" physical="Polling"/>
   <port num="53" state="Down" physical="Polling"/>
   <port num="54" state="Down" physical="Polling"/>
   <port num="55" state="Down" physical="Polling"/>
   <port num="56" state="Down" physical="Polling"/>
   <port num="57" state="Down" physical="Polling"/>
   <port num="58" state="Down" physical="Polling"/>
   <port num="59" state="Down" physical="Polling"/>
   <port num="60" state="Down" physical="Polling"/>
   <port num="61" state="Down" physical="Polling"/>
   <port num="62" state="Down" physical="Polling"/>
   <port num="63" state="Down" physical="Polling"/>
   <port num="64" state="Down" physical="Polling"/>
   <port num="65" state="Down" physical="Polling"/>
   <port num="66" state="Down" physical="Polling"/>
   <port num="67" state="Down" physical="Polling"/>
   <port num="68" state="Down" physical="Polling"/>
   <port num="69" state="Down" physical="Polling"/>
   <port num="70" state="Down" physical="Polling"/>
   <port num="71" state="Down" physical="Polling"/>
   <port num="72" state="Down" physical="Polling"/>
   <port num="73" state="Down" physical="Polling"/>
   <port num="74" state="Down" physical="Polling"/>
   <port num="75" state="Down" physical="Polling"/>
   <port num="76" state="Down" physical="Polling"/>
   <port num="77" state="Down" physical="Polling"/>
   <port num="78" state="Down" physical="Polling"/>
   <port num="79" state="Down" physical="Polling"/>
   <port num="80" state="Down" physical="Polling"/>
   <port num="81" state="Down" physical="Polling"/>
   <port num="82" state="Down" physical="Polling"/>
   <port num="83" state="Down" physical="Polling"/>
   <port num="84" state="Down" physical="Polling"/>
   <port num="85" state="Down" physical="Polling"/>
   <port num="86" state="Down" physical="Polling"/>
   <port num="87" state="Down" physical="Polling"/>
   <port num="88" state="Down" physical="Polling"/>
   <port num="89" state="Down" physical="Polling"/>
   <port num="90" state="Down" physical="Polling"/>
   <port num="91" state="Down" physical="Polling"/>
   <port num="92" state="Down" physical="Polling"/>
   <port num="93" state="Down" physical="Polling"/>
   <port num="94" state="Down" physical="Polling"/>
   <port num="95" state="Down" physical="Polling"/>
   <port num="96" state="Down" physical="Polling"/>
   <port num="97" state="Down" physical="Polling"/>
   <port num="98" state="Down" physical="Polling"/>
   <port num="99" state="Down" physical="Polling"/>
   <port num="100" state="Down" physical="Polling"/>
   <port num="101" state="Down" physical="Polling"/>
   <port num="102" state="Down" physical="Polling"/>
   <port num="103" state="Down" physical="Polling"/>
   <port num="104" state="Down" physical="Polling"/>
   <port num="105" state="Down" physical="Polling"/>
   <port num="106" state="Down" physical="Polling"/>
   <port num="107" state="Down" physical="Polling"/>
   <port num="108" state="Down" physical="Polling"/>
   <port num="109" state="Down" physical="Polling"/>
   <port num="110" state="Down" physical="Polling"/>
   <port num="111" state="Down" physical="Polling"/>
   <port num="112" state="Down" physical="Polling"/>
   <port num="113" state="Down" physical="Polling"/>
   <port num="114" state="Down" physical="Polling"/>
   <port num="115" state="Down" physical="Polling"/>
   <port num="116" state="Down" physical="Polling"/>
   <port num="117" state="Down" physical="Polling"/>
   <port num="118" state="Down" physical="Polling"/>
   <port num="119" state="Down" physical="Polling"/>
   <port num="120" state="Down" physical="Polling"/>
   <port num="121" state="Down" physical="Polling"/>
   <port num="122" state="Down" physical="Polling"/>
   <port num="123" state="Down" physical="Polling"/>
   <port num="124" state="Down" physical="Polling"/>
   <port num="125" state="Down" physical="Polling"/>
   <port num="126" state="Down" physical="Polling"/>
   <port num="127" state="Down" physical="Polling"/>
   <port num="128" state="Down" physical="Polling"/>
   <port num="129" state="Down" physical="Polling"/>
   <port num="130" state="Down" physical="Polling"/>
   <port num="131" state="Down" physical="Polling"/>
   <port num="132" state="Down" physical="Polling"/>
   <port num="133" state="Down" physical="Polling"/>
   <port num="134" state="Down" physical="Polling"/>
   <port num="135" state="Down" physical="Polling"/>
   <port num="136" state="Down" physical="Polling"/>
   <port num="137" state="Down" physical="Polling"/>
   <port num="138" state="Down" physical="Polling"/>
   <port num="139" state="Down" physical="Polling"/>
   <port num="140" state="Down" physical="Polling"/>
   <port num="141" state="Down" physical="Polling"/>
   <port num="142" state="Down" physical="Polling"/>
   <port num="143" state="Down" physical="Polling"/>
   <port num="144" state="Down" physical="Polling"/>
   <port num="145" state="Down" physical="Polling"/>
   <port num="146" state="Down" physical="Polling"/>
   <port num="147" state="Down" physical="Polling"/>
   <port num="148" state="Down" physical="Polling"/>
   <port num="149" state="Down" physical="Polling"/>
   <port num="150" state="Down" physical="Polling"/>
   <port num="151" state="Down" physical="Polling"/>
   <port num="152" state="Down" physical="Polling"/>
   <port num="153" state="Down" physical="Polling"/>
   <port num="154" state="Down" physical="Polling"/>
   <port num="155" state="Down" physical="Polling"/>
   <port num="156" state="Down" physical="Polling"/>
   <port num="157" state="Down" physical="Polling"/>
   <port num="158" state="Down" physical="Polling"/>
   <port num="159" state="Down" physical="Polling"/>
   <port num="160" state="Down" physical="Polling"/>
   <port num="161" state="Down" physical="Polling"/>
   <port num="162" state="Down" physical="Polling"/>
   <port num="163" state="Down" physical="Polling"/>
   <port num="164" state="Down" physical="Polling"/>
   <port num="165" state="Down" physical="Polling"/>
   <port num="166" state="Down" physical="Polling"/>
   <port num="167" state="Down" physical="Polling"/>
   <port num="168" state="Down" physical="Polling"/>
   <port num="169" state="Down" physical="Polling"/>
   <port num="170" state="Down" physical="Polling"/>
   <port num="171" state="Down" physical="Polling"/>
   <port num="172" state="Down" physical="Polling"/>
   <port num="173" state="Down" physical="Polling"/>
   <port num="174" state="Down" physical="Polling"/>
   <port num="175" state="Down" physical="Polling"/>
   <port num="176" state="Down" physical="Polling"/>
   <port num="177" state="Down" physical="Polling"/>
   <port num="178" state="Down" physical="Polling"/>
   <port num="179" state="Down" physical="Polling"/>
   <port num="180" state="Down" physical="Polling"/>
   <port num="181" state="Down" physical="Polling"/>
   <port num="182" state="Down" physical="Polling"/>
   <port num="183" state="Down" physical="Polling"/>
   <port num="184" state="Down" physical="Polling"/>
   <port num="185" state="Down" physical="Polling"/>
   <port num="186" state="Down" physical="Polling"/>
   <port num="187" state="Down" physical="Polling"/>
   <port num="188" state="Down" physical="Polling"/>
   <port num="189" state="Down" physical="Polling"/>
   <port num="190" state="Down" physical="Polling"/>
   <port num="191" state="Down" physical="Polling"/>
   <port num="192" state="Down" physical="Polling"/>
   <port num="193" state="Down" physical="Polling"/>
   <port num="194" state="Down" physical="Polling"/>
   <port num="195" state="Down" physical="Polling"/>
   <port num="196" state="Down" physical="Polling"/>
   <port num="197" state="Down" physical="Polling"/>
   <port num="198" state="Down" physical="Polling"/>
   <port num="199" state="Down" physical="Polling"/>
   <port num="200" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="EDR" peer="0002:c902:0000:0100" peer_port="10"/>
   <port num="201" state="Down" physical="Polling"/>
   <port num="202" state="Down" physical="Polling"/>
   <port num="203" state="Down" physical="Polling"/>
   <port num="204" state="Down" physical="Polling"/>
   <port num="205" state="Down" physical="Polling"/>
   <port num="206" state="Down" physical="Polling"/>
   <port num="207" state="Down" physical="Polling"/>
   <port num="208" state="Down" physical="Polling"/>
   <port num="209" state="Down" physical="Polling"/>
   <port num="210" state="Down" physical="Polling"/>
   <port num="211" state="Down" physical="Polling"/>
   <port num="212" state="Down" physical="Polling"/>
   <port num="213" state="Down" physical="Polling"/>
   <port num="214" state="Down" physical="Polling"/>
   <port num="215" state="Down" physical="Polling"/>
   <port num="216" state="Down" physical="Polling"/>
   <port num="217" state="Down" physical="Polling"/>
   <port num="218" state="Down" physical="Polling"/>
   <port num="219" state="Down" physical="Polling"/>
   <port num="220" state="Down" physical="Polling"/>
   <port num="221" state="Down" physical="Polling"/>
   <port num="222" state="Down" physical="Polling"/>
   <port num="223" state="Down" physical="Polling"/>
   <port num="224" state="Down" physical="Polling"/>
   <port num="225" state="Down" physical="Polling"/>
   <port num="226" state="Down" physical="Polling"/>
   <port num="227" state="Down" physical="Polling"/>
   <port num="228" state="Down" physical="Polling"/>
   <port num="229" state="Down" physical="Polling"/>
   <port num="230" state="Down" physical="Polling"/>
   <port num="231" state="Down" physical="Polling"/>
   <port num="232" state="Down" physical="Polling"/>
   <port num="233" state="Down" physical="Polling"/>
   <port num="234" state="Down" physical="Polling"/>
   <port num="235" state="Down" physical="Polling"/>
   <port num="236" state="Down" physical="Polling"/>
   <port num="237" state="Down" physical="Polling"/>
   <port num="238" state="Down" physical="Polling"/>
   <port num="239" state="Down" physical="Polling"/>
   <port num="240" state="Down" physical="Polling"/>
   <port num="241" state="Down" physical="Polling"/>
   <port num="242" state="Down" physical="Polling"/>
   <port num="243" state="Down" physical="Polling"/>
   <port num="244" state="Down" physical="Polling"/>
   <port num="245" state="Down" physical="Polling"/>
   <port num="246" state="Down" physical="Polling"/>
   <port num="247" state="Down" physical="Polling"/>
   <port num="248" state="Down" physical="Polling"/>
   <port num="249" state="Down" physical="Polling"/>
   <port num="250" state="Down" physical="Polling"/>
   <port num="251" state="Down" physical="Polling"/>
   <port num="252" state="Down" physical="Polling"/>
   <port num="253" state="Down" physical="Polling"/>
   <port num="254" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="SDR" peer="0002:c903:0000:010c" peer_port="2"/>
   <lft first="0" count="12">ff010100c8c801c801c801fe</lft>
  </device>
  <device guid="0002:c903:0000:0100" kind="CA" ports="1" system_guid="0002:c903:0000:01ff" vendor_id="0x2c9" device_id="0x1003" name="node0" adapter="mlx4_0" naming="description">
   <description>node0 mlx4_0</description>
   <port num="1" guid="0002:c903:0000:0101" lid="1" lmc="0" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="QDR" peer="0002:c902:0000:0100" peer_port="1"/>
  </device>
  <device guid="0002:c903:0000:0102" kind="CA" ports="1" system_guid="0002:c903:0000:0102" device_id="0x1003" name="adapter-0002c90300000102" naming="guid">
   <description>it's (odd) &lt;&amp;&gt; é</description>
   <port num="1" guid="0002:c903:0000:0103" lid="5" lmc="0" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="FDR10" peer="0002:c902:0000:0100" peer_port="2"/>
  </device>
  <device guid="0002:c903:0000:0104" kind="CA" ports="1" system_guid="0002:c903:0000:0104" device_id="0x1003" name="012345678901234567890123456789012345678901234567890123456789012" naming="description">
   <description>012345678901234567890123456789012345678901234567890123456789012</description>
   <port num="1" guid="0002:c903:0000:0105" lid="6" lmc="0" state="Active" physical="LinkUp" mtu="2048" width="1x" speed="FDR" peer="0002:c902:0000:0100" peer_port="3"/>
  </device>
  <device guid="0002:c903:0000:0106" kind="CA" ports="1" system_guid="0002:c903:0000:0106" device_id="0x1003" name="edr" naming="description">
   <description>edr</description>
   <port num="1" guid="0002:c903:0000:0107" lid="7" lmc="0" state="Active" physical="LinkUp" mtu="2048" width="12x" speed="EDR" peer="0002:c902:0000:0100" peer_port="4"/>
  </device>
  <device guid="0002:c903:0000:0108" kind="CA" ports="1" system_guid="0002:c903:0000:0108" device_id="0x1003" name="hdr" naming="description">
   <description>hdr</description>
   <port num="1" guid="0002:c903:0000:0109" lid="8" lmc="0" state="Active" physical="LinkUp" mtu="2048" width="2x" speed="HDR" peer="0002:c902:0000:0100" peer_port="5"/>
  </device>
  <device guid="0002:c903:0000:010a" kind="CA" ports="1" system_guid="0002:c903:0000:010a" device_id="0x1003" name="ndr" naming="description">
   <description>ndr</description>
   <port num="1" guid="0002:c903:0000:010b" lid="9" lmc="0" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="SDR" peer="0002:c902:0000:0100" peer_port="6"/>
  </device>
  <device guid="0002:c903:0000:010c" kind="CA" ports="2" system_guid="0002:c903:0000:010c" device_id="0x1003" name="dual" naming="description">
   <description>dual</description>
   <port num="1" guid="0002:c903:0000:010d" lid="10" lmc="0" state="Active" physical="LinkUp" mtu="2048" width="8x" speed="DDR" peer="0002:c902:0000:0100" peer_port="7"/>
   <port num="2" guid="0002:c903:0000:010e" lid="11" lmc="0" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="SDR" peer="0002:c902:0000:0101" peer_port="254"/>
  </device>
  <device guid="0002:c904:0000:0100" kind="RT" ports="2" system_guid="0002:c904:0000:0100" device_id="0x1003" name="rt" naming="description">
   <description>rt</description>
   <port num="1" guid="0002:c904:0000:0101" lid="4" lmc="0" state="Active" physical="LinkUp" mtu="2048" width="4x" speed="SDR" peer="0002:c902:0000:0100" peer_port="8"/>
  </device>
  <digest>d2fad66b52d7eacf1fbf1530ce353928</digest>
 </ibfabric>
</machine>
