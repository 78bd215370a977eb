<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- 4,096 nodes on a switch that never blocks: 10 GB/s each way, and 2 us from node to node. -->
<platform version="4.1">
  <cluster id="cluster" prefix="node-" suffix="" radical="0-4095" speed="1Gf"
           bw="10GBps" lat="1us" sharing_policy="SPLITDUPLEX"/>
</platform>
