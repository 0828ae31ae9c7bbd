//! Mistakes in calls, their arguments and their type arguments.
