/**
 * People's repairs and approvals: naming a cell, storing a verdict, and showing it to queries. Uses
 * operator.
 */
@NullMarked
package io.civilizer.cleaning.repair;

import org.jspecify.annotations.NullMarked;
