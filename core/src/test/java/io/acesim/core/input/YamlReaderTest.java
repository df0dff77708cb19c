package io.acesim.core.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.acesim.core.InputException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class YamlReaderTest {
  @Test
  void aValueNamesFilesOnlyThroughItsDocumentsGuard() {
    Node node = YamlReader.parse("a: [{file: x.yaml}]", Origin.named("test"));
    var seen = new ArrayList<Path>();

    new Field("", node, seen::add).get("a").items().get(0).get("file").file();

    assertThat(seen).containsExactly(Path.of("x.yaml"));
    assertThatThrownBy(() -> new Field("", node).get("a").items().get(0).get("file").file())
        .isInstanceOf(IllegalStateException.class);
  }

  @TempDir Path folder;

  private static Field parse(String text) {
    return new Field("", YamlReader.parse(text, Origin.named("f.yaml")));
  }

  @Test
  void aRefusalNamesFileLineAndKey() {
    assertThatThrownBy(
            () -> parse("a:\n  b:\n    rate: 400\n").get("a").get("b").get("rate").bytesPerSecond())
        .hasMessageStartingWith("f.yaml:3: a.b.rate: \"400\" has no unit");
  }

  @Test
  void anUnknownKeyGetsTheNearestKnownOne() {
    assertThatThrownBy(() -> parse("fsms: 1\nsrams:\n  - 1\n").allowOnly("sram", "fsms"))
        .hasMessage("f.yaml:2: srams: unknown key. Did you mean \"sram\"?");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a: 1~a: 2|given twice",
        "a: {b: 1|cut short",
        "a: 1~---~b: 2|second YAML document",
        "a: *b|no anchor",
        "<<: [1]|merges a mapping",
        "{\"a\": 1, \"a\": 2}|given twice",
        "{\"a\": \"\\/\",~\"b\": 1 2}|f.yaml:2: not valid JSON",
        "{\"a\": \"\\/\", \"b\": [|cut short",
        "a:~\tb: 1|tab"
      })
  void ambiguousOrBrokenTextIsRefused(String text, String cause) {
    assertThatThrownBy(() -> parse(text.replace('~', '\n')))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("f.yaml:", cause);
  }

  @Test
  void everyValidJsonIsReadWithItsLines() {
    String longKey = "k".repeat(2000);
    Field json =
        parse(
            "{\n\t\"rate\"\n\t:\t\"4 GB\\/s\",\"%s\":1,\n\t\"odd\":\"\\ud83d\\ude00\u007f\u0085 \u2028\"}"
                .formatted(longKey));
    assertThat(json.get("rate").bytesPerSecond()).isEqualTo(4e9);
    assertThat(json.get(longKey).text()).isEqualTo("1");
    assertThat(json.get("odd").node())
        .isEqualTo(
            new Node.Scalar(
                "\ud83d\ude00\u007f\u0085 \u2028", true, Origin.named("f.yaml").atLine(4)));
    assertThat(parse("\t[\t\"\\/\"]").node().plain()).isEqualTo(List.of("/"));
  }

  @Property(tries = 200, seed = "1")
  void anyTextSurvivesJson(@ForAll String text) {
    Assume.that(text.indexOf('\u00a0') < 0 && text.indexOf('\uFFFD') < 0);
    assertThat(parse(Documents.json(List.of(text))).node().plain()).isEqualTo(List.of(text));
  }

  @Test
  void yamlThatStartsLikeJsonIsStillYaml() {
    assertThat(parse("{\"a\": 1 GB,\n\tb: 2} # two").node().plain())
        .isEqualTo(Map.of("a", "1 GB", "b", 2L));
  }

  @Test
  void ownKeysWinAMergeAndThenTheEarlierSource() {
    Field merged =
        parse("a: &a {x: 1, y: 1}\nb: &b {x: 2, y: 2, z: 2}\nc: {x: 3, <<: [*a, *b]}").get("c");
    assertThat(merged.node().plain()).isEqualTo(Map.of("x", 3L, "y", 1L, "z", 2L));
  }

  @Test
  void aliasesCannotExpandWithoutBound() {
    var text = new StringBuilder("a0: &a0 [1, 1, 1, 1]\n");
    for (int level = 1; level < 20; level++) {
      text.append("a%s: &a%<s [*a%s, *a%<s, *a%<s, *a%<s]\n".formatted(level, level - 1));
    }
    assertThatThrownBy(() -> parse(text.toString())).hasMessageContaining("limit");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void filesAreReadAsWindowsSavesThem(String charset) throws IOException {
    Path file =
        Files.write(
            folder.resolve("f.yaml"),
            "\uFEFFname: café\r\nsize: 4\r\n".getBytes(Charset.forName(charset)));
    assertThat(YamlReader.read(file, FileGuard.ANY_FILE).node().plain())
        .isEqualTo(Map.of("name", "café", "size", 4L));
  }

  @Test
  void anotherEncodingIsRefusedAtItsLine() throws IOException {
    Path file =
        Files.write(
            folder.resolve("f.yaml"), "a: 1\nname: café!\n".getBytes(StandardCharsets.ISO_8859_1));
    assertThatThrownBy(() -> YamlReader.read(file, FileGuard.ANY_FILE).node())
        .hasMessageContaining("f.yaml:2: this is not UTF-8");
  }

  @Test
  void namesThatLookLikeNumbersSurviveJson() {
    Object data = parse("{ids: [007, 1.10, \"5\", 5, 0.25]}").node().plain();
    assertThat(parse(Documents.json(data)).get("ids").items())
        .extracting(Field::text)
        .containsExactly("007", "1.10", "5", "5", "0.25");
  }
}
