package io.civilizer.core.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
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
  void paddingChangesNothingOfAnyAsciiText() {
    Random random = new Random(1);
    for (int round = 0; round < 20_000; round++) {
      StringBuilder text = new StringBuilder();
      random.ints(round % 7, -30, 128).forEach(c -> text.append(c < 0 ? ' ' : (char) c));
      assertThat(Text.normalize(text.toString())).isEqualTo(Text.normalize(" " + text));
    }
  }

  @Test
  void wordsAreRunsOfLettersDigitsAndMarks() {
    assertThat(Text.words("-Route 66,, हिन्दी/𠮷田."))
        .containsExactly("route", "66", "हिन्दी", "𠮷田");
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
