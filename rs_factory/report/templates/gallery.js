// The buttons stay hidden where scripts do not run, as in a phone's file preview.
for (const item of document.querySelectorAll("article")) {
  for (const button of item.querySelectorAll("button.copy")) {
    const label = button.textContent;
    button.hidden = false;
    button.onclick = () => {
      const text = button.closest(".text").querySelector("textarea");
      text.select();
      // The newer clipboard API is refused to a file that was opened from a chat or a mail.
      if (!document.execCommand("copy")) return;
      text.blur();
      button.textContent = button.dataset.done;
      setTimeout(() => (button.textContent = label), 2000);
    };
  }
  offerFiles(item);
}

async function offerFiles(item) {
  const sources = item.querySelectorAll("[data-file]");
  const files = [];
  for (const [index, link] of item.querySelectorAll("a.save").entries()) {
    const blob = await (await fetch(sources[index].src || sources[index].dataset.file)).blob();
    files.push(new File([blob], link.download, { type: blob.type }));
    link.href = URL.createObjectURL(blob);
    link.hidden = false;
  }
  const share = item.querySelector("button.share");
  if (share && navigator.canShare?.({ files })) {
    share.hidden = false;
    share.onclick = () => navigator.share({ files }).catch(() => {});
  }
}
