<?xml version="1.0" encoding="UTF-8"?>
<!--
  Installs Weft's shuffle service. Merge these properties into yarn-site.xml on every NodeManager
  and restart it. Weft also runs without the service. See docs/shuffle-service.md.
-->
<configuration>
  <property>
    <description>Add weft_shuffle to the services that are already listed.</description>
    <name>yarn.nodemanager.aux-services</name>
    <value>mapreduce_shuffle,weft_shuffle</value>
  </property>
  <property>
    <name>yarn.nodemanager.aux-services.weft_shuffle.class</name>
    <value>io.weft.shuffle.ShuffleService</value>
  </property>
  <property>
    <description>Where the jar is on each node. Not needed if it is on the NodeManager's class path.</description>
    <name>yarn.nodemanager.aux-services.weft_shuffle.classpath</name>
    <value>/opt/weft/yarn/weft-shuffle-service.jar</value>
  </property>
  <property>
    <description>The port that executors fetch from. This is the default.</description>
    <name>yarn.nodemanager.aux-services.weft_shuffle.port</name>
    <value>7447</value>
  </property>
</configuration>
