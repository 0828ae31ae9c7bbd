fn wait() {
    workgroupBarrier(); //~ error TS8052
}
