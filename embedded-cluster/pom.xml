<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.weft</groupId>
    <artifactId>weft-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>weft-embedded-cluster</artifactId>
  <description>HDFS and YARN inside one JVM, for the demo and for tests.</description>

  <properties>
    <!-- What the daemons need and a client does not. -->
    <demo.artifacts>hadoop-client-minicluster,junit-jupiter-api,junit-platform-commons,opentest4j,bcpkix-jdk18on,bcprov-jdk18on,bcutil-jdk18on</demo.artifacts>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.weft</groupId>
      <artifactId>weft-examples</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-api</artifactId>
      <version>${bundled.hadoop.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-minicluster</artifactId>
      <version>${bundled.hadoop.version}</version>
    </dependency>
    <!-- MiniYARNCluster needs these two, and does not say so. -->
    <dependency>
      <groupId>org.bouncycastle</groupId>
      <artifactId>bcpkix-jdk18on</artifactId>
      <version>1.82</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-reload4j</artifactId>
      <version>1.7.36</version>
    </dependency>
    <dependency>
      <groupId>ch.qos.reload4j</groupId>
      <artifactId>reload4j</artifactId>
      <version>1.2.26</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The distribution takes its own Hadoop from here. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <configuration>
          <includeScope>runtime</includeScope>
          <stripVersion>true</stripVersion>
        </configuration>
        <executions>
          <execution>
            <id>hadoop</id>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <excludeGroupIds>io.weft,org.jspecify</excludeGroupIds>
              <excludeArtifactIds>${demo.artifacts},apiguardian-api</excludeArtifactIds>
              <outputDirectory>${project.build.directory}/bundled/hadoop</outputDirectory>
            </configuration>
          </execution>
          <execution>
            <id>demo</id>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeArtifactIds>${demo.artifacts}</includeArtifactIds>
              <outputDirectory>${project.build.directory}/bundled/demo</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
