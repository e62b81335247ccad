/**
 * The files that tasks leave for later stages, and the ways to read them from any node. An output
 * is one file; a block is one partition of it. Nothing here knows what the bytes mean.
 */
package io.weft.shuffle;
