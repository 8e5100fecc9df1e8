//! Lowers JVM class files to the IR.
