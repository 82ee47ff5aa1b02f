package io.civilizer.it;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleName;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(
              location -> !location.matches(Pattern.compile(".*(/test-classes/|-tests\\.jar).*")))
          .importPackages("io.civilizer");

  /** Each module's package, and the others that its code may name. */
  private static final Map<String, List<String>> USES =
      ImmutableMap.<String, List<String>>builder()
          .put("core", List.of())
          .put("adapters", List.of("core"))
          .put("duckdb", List.of("core"))
          .put("spark", List.of("core"))
          .put("discovery", List.of("core"))
          .put("planner", List.of("core", "discovery"))
          .put("cleaning", List.of("core", "discovery", "planner"))
          .put("runtime", List.of("core", "discovery", "planner", "cleaning"))
          .put("jdbc", List.of("core", "planner", "runtime"))
          .put("workbench", List.of("core", "planner"))
          .put("server", List.of("core", "planner", "runtime", "jdbc", "workbench"))
          .put(
              "cli",
              List.of("core", "discovery", "planner", "runtime", "jdbc", "workbench", "server"))
          .buildOrThrow();

  @Test
  void modulesDependInOneDirection() {
    LayeredArchitecture modules = layeredArchitecture().consideringOnlyDependenciesInLayers();
    for (String module : USES.keySet()) {
      modules = modules.layer(module).definedBy("io.civilizer." + module + "..");
    }
    for (Map.Entry<String, List<String>> uses : USES.entrySet()) {
      var module = modules.whereLayer(uses.getKey());
      modules =
          uses.getValue().isEmpty()
              ? module.mayNotAccessAnyLayer()
              : module.mayOnlyAccessLayers(uses.getValue().toArray(String[]::new));
    }
    modules.ensureAllClassesAreContainedInArchitecture().check(PRODUCT);
  }

  @Test
  void adaptersKnowNothingOfEachOther() {
    slices().matching("io.civilizer.adapters.(*)..").should().notDependOnEachOther().check(PRODUCT);
  }

  @Test
  void packagesFormNoCycles() {
    // The generated grammar calls back into the package that drives it.
    slices()
        .matching("io.civilizer.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(resideInAPackage("..grammar"), alwaysTrue())
        .check(PRODUCT);
  }

  @Test
  void onlyAdaptersAndTheEngineUseTheStoresLibraries() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.civilizer.adapters..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.postgresql..", "com.mongodb..", "org.bson..")
        .check(PRODUCT);
    noClasses()
        .that()
        .resideOutsideOfPackages("io.civilizer.adapters..", "io.civilizer.duckdb..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.duckdb..")
        .check(PRODUCT);
  }

  @Test
  void theServerKnowsAProtocolOnlyInThatProtocolsPackage() {
    noClasses()
        .that()
        .resideInAPackage("io.civilizer.server")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.civilizer.jdbc..", "org.apache.calcite.avatica..", "com.sun.net.httpserver..")
        .check(PRODUCT);
  }

  @Test
  void noPartIsHandedTheWholeStatement() {
    classes()
        .that()
        .haveSimpleName("Execution")
        .should()
        .onlyHaveDependentClassesThat(
            simpleName("Session").or(simpleName("IndexRun")).or(simpleName("Execution")))
        .check(PRODUCT);
  }

  @Test
  void oneNameMeansOneClass() {
    assertThat(
            PRODUCT.stream()
                .filter(JavaClass::isTopLevelClass)
                .map(JavaClass::getSimpleName)
                .filter(name -> !name.equals("package-info")))
        .doesNotHaveDuplicates();
  }

  @Test
  void everyPackageSaysWhatItIsFor() {
    assertThat(
            PRODUCT.stream()
                .map(JavaClass::getPackage)
                .distinct()
                .filter(each -> !each.getName().endsWith(".grammar")))
        .allMatch(each -> each.isAnnotatedWith(NullMarked.class));
  }
}
