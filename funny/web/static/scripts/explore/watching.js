// Tells when elements come into view, wherever and whenever they are put on the page.
export function whenInView(selector, onChange) {
  const watched = new Set();
  const viewer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) onChange(target, isIntersecting);
  }, { rootMargin: "150px" });
  new MutationObserver(() => {
    for (const element of watched) {
      if (element.isConnected) continue;
      watched.delete(element);
      viewer.unobserve(element);
      onChange(element, false);
    }
    for (const element of document.querySelectorAll(selector)) {
      if (!watched.has(element)) viewer.observe(element);
      watched.add(element);
    }
  }).observe(document.documentElement, { childList: true, subtree: true });
}
