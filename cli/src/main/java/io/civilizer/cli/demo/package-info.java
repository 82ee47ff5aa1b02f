/** The demo's sample company, which is generated and the same every time. */
@NullMarked
package io.civilizer.cli.demo;

import org.jspecify.annotations.NullMarked;
