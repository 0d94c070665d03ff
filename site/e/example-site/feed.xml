<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-site/feed.xml</id>
 <title>example-site · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-31T03:33:58.229Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-site/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-site/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#59273761d1e977ce6f8e6495d8154e4c91d6995582d6ac729b6e3bd522f1503a</id>
  <title>example-site: partly read; 4 breaking, 1 needs review, 3 non-breaking, 2 informational (delete_note, search_notes, POST /export, …)</title>
  <updated>2026-12-31T03:33:58.229Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-site/changes/2026-12-31-59273761d1e977ce.html"></link>
  <summary>Breaking: tool delete_note: removed. Breaking: tool search_notes: upper bound lowered. Breaking: operation POST /export: it now declares that it must be paid for. The page has more. Receipt 59273761d1e9, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#aba524ab85e4a98aae7b324116b4135fe7f46d15b437d9dd0e72fa5a4a223e4d</id>
  <title>example-site: could not be reached</title>
  <updated>2026-12-31T03:33:57.422Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-site/changes/2026-12-31-aba524ab85e4a98a.html"></link>
  <summary>Receipt aba524ab85e4, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#ad2aff7029343b5bb382b7c7bc810cd851483c7a5c065d39213c82582c042540</id>
  <title>example-site: partly read; first observation</title>
  <updated>2026-12-31T03:33:55.593Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-site/"></link>
  <summary>Receipt ad2aff702934, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
</feed>
