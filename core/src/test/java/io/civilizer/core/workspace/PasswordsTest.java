package io.civilizer.core.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PasswordsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "jdbc:mariadb://h:1/db?password=s3%26t&user=me|s3&t|jdbc:mariadb://h:1/db?user=me",
        "jdbc:mariadb://h:1?user=me&password=s3@t|s3@t|jdbc:mariadb://h:1?user=me",
        "jdbc:mysql://me:s3@t@h:1/db|s3@t|jdbc:mysql://h:1/db",
        "jdbc:mysql://(host=h,password=s3t,port=1)/db|s3t|jdbc:mysql://(host=h,port=1)/db",
        "jdbc:mysql://address=(host=h)(password=s3t)/db|s3t|jdbc:mysql://address=(host=h)/db",
        "jdbc:sqlserver://h:1;user=me@x;password=s3%41&t;encrypt=true|s3%41&t|jdbc:sqlserver://h:1;user=me@x;encrypt=true",
        "jdbc:sqlserver://h;Password={s3;}}:a@t};a=b|s3;}:a@t|jdbc:sqlserver://h;a=b",
        "jdbc:db2://h:1/db:password=s3@t;user=me;|s3@t|jdbc:db2://h:1/db:user=me;",
        "jdbc:h2:./db;PASSWORD=s3t|s3t|jdbc:h2:./db",
        "jdbc:oracle:thin:me/s3t@//h:1/db|s3t|jdbc:oracle:thin:@//h:1/db"
      })
  void aPasswordGoesFromTheUrlToTheSecretsAndOnToTheDriver(
      String url, String password, String bare, @TempDir Path folder) {
    assertThat(Passwords.mask(url)).contains("***").doesNotContain("s3");
    Workspace workspace = new Workspace(folder);
    List<String> locations = new ArrayList<>();
    workspace.add(
        new SourceEntry("db", url, Map.of()), checked -> locations.add(checked.location()));
    locations.add(workspace.resolve(workspace.configuration().source("db")).location());
    assertThat(folder.resolve("civilizer.yaml")).content().doesNotContain("s3");
    assertThat(folder.resolve(".civilizer/secrets.env")).hasContent("DB_PASSWORD=" + password);
    for (String location : locations) {
      assertThat(Passwords.detach(location).url()).isEqualTo(bare);
      assertThat(Passwords.detach(location).credentials()).containsEntry("password", password);
    }
  }
}
