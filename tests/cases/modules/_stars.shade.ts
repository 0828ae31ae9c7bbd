export * from "./_star-one.shade";
export * from "./_star-two.shade";
