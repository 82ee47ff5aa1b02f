package io.civilizer.it;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("/io/civilizer/it/"))
          .importPackages("io.civilizer");

  @Test
  void modulesDependInOneDirection() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("core")
        .definedBy("io.civilizer.core..")
        .layer("adapters")
        .definedBy("io.civilizer.adapters..")
        .layer("planner")
        .definedBy("io.civilizer.planner..")
        .layer("cleaning-rules")
        .definedBy("io.civilizer.cleaning..")
        .layer("jdbc-driver")
        .definedBy("io.civilizer.jdbc..")
        .layer("cli")
        .definedBy("io.civilizer.cli..")
        .layer("spark")
        .definedBy("io.civilizer.spark..")
        .whereLayer("spark")
        .mayOnlyAccessLayers("core")
        .whereLayer("core")
        .mayNotAccessAnyLayer()
        .whereLayer("adapters")
        .mayOnlyAccessLayers("core")
        .whereLayer("planner")
        .mayOnlyAccessLayers("core")
        .whereLayer("cleaning-rules")
        .mayOnlyAccessLayers("core", "planner")
        .whereLayer("jdbc-driver")
        .mayOnlyAccessLayers("core", "planner", "cleaning-rules")
        .whereLayer("cli")
        .mayOnlyAccessLayers("core", "planner", "jdbc-driver")
        .ensureAllClassesAreContainedInArchitecture()
        .check(PRODUCT);
  }

  @Test
  void adaptersKnowNothingOfEachOther() {
    slices().matching("io.civilizer.adapters.(*)..").should().notDependOnEachOther().check(PRODUCT);
  }

  @Test
  void packagesFormNoCycles() {
    // The generated grammar calls back into the package that drives it.
    slices()
        .matching("io.civilizer.(*).(*)..")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(
            com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage("..grammar"),
            com.tngtech.archunit.base.DescribedPredicate.alwaysTrue())
        .check(PRODUCT);
  }

  @Test
  void onlyAdaptersUseTheStoresLibraries() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.civilizer.adapters..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.duckdb..", "org.postgresql..", "com.mongodb..", "org.bson..")
        .check(PRODUCT);
  }
}
