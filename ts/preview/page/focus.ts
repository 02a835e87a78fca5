/**
 * When the element that has the focus leaves the page, as a fold that is opened does, the focus goes to what
 * stood beside it. If its whole view has left, it goes to the view that is there now.
 */
export function keepFocus(root: HTMLElement): void {
  let focused: Element | null = null;
  root.addEventListener("focusin", () => (focused = document.activeElement));
  new MutationObserver((changes) => {
    if (!focused || focused.isConnected || document.activeElement !== document.body) return;
    const removal = changes.find(({ removedNodes }) => [...removedNodes].includes(focused!));
    const near = [removal?.previousSibling, removal?.nextSibling].filter((it) => it instanceof HTMLElement);
    const heir = near[0] ?? root.querySelector<HTMLElement>(".panel") ?? root.querySelector("main")!;
    if (heir.tabIndex < 0) heir.tabIndex = -1;
    heir.focus({ preventScroll: true });
  }).observe(root, { childList: true, subtree: true });
}
