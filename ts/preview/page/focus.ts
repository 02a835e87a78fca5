/** When the element that has the focus leaves the page, the focus goes to the view that is there now. */
export function keepFocus(root: HTMLElement): void {
  let focused: Element | null = null;
  root.addEventListener("focusin", () => (focused = document.activeElement));
  new MutationObserver(() => {
    if (!focused || focused.isConnected || document.activeElement !== document.body) return;
    (root.querySelector<HTMLElement>(".panel") ?? root.querySelector("main"))?.focus({ preventScroll: true });
  }).observe(root, { childList: true, subtree: true });
}
