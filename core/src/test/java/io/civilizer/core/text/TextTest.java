package io.civilizer.core.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextTest {
  @Test
  void spellingsOfOneValueNormaliseAlike() {
    assertThat(Text.normalize("  São\u00a0 PAULO ")).isEqualTo("sao paulo");
    assertThat(Text.normalize("서울")).isEqualTo("서울");
  }

  @Test
  void namesSplitAtHumpsAndUnderscores() {
    assertThat(Text.nameWords("HTTPServer_orderID"))
        .containsExactly("http", "server", "order", "id");
  }

  @ParameterizedTest
  @CsvSource({
    "new york,new yark,true",
    "chicago,chicgao,true",
    "cat,car,false",
    "order 1041,order 1042,false",
    "austria,australia,false"
  })
  void aTypoIsASmallEditThatChangesNoNumber(String a, String b, boolean typo) {
    assertThat(Similarity.isTypo(a, b)).isEqualTo(typo);
  }
}
