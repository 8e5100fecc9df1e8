<project>
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>shop</groupId><artifactId>all</artifactId><version>1</version></parent>
  <artifactId>core</artifactId>
</project>
