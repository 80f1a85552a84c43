export * from "../kernel-pointers";
