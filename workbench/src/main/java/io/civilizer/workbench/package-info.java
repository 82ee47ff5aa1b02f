/** The workbench's page and files. The screens are the scripts in this package's resources. */
@NullMarked
package io.civilizer.workbench;

import org.jspecify.annotations.NullMarked;
