//! Lowers JavaScript and TypeScript to the IR.
