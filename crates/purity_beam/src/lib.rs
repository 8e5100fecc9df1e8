//! Lowers BEAM bytecode to the IR.
