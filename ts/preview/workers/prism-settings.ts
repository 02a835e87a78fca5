// Prism reads this as it loads. Without it, Prism would answer the worker's messages itself.
Object.assign(globalThis, { Prism: { disableWorkerMessageHandler: true } });
