/**
 * The hashes of the files that mcplab 0.1.0 handed out. Its `pack` sent them all, touched or not, and
 * without mcplab.lock. Later versions send only what was edited, so this list does not grow.
 */
export const FIRST_HANDOUT = `
-1miUP-YwkT -rzEJ-lJPji 0K2qEFS7le6 0UNqyDl8hre 0goYyu_B-6I 0l-K3cOH6gb 0wGZvQKE2q9 17GoPthHic5
2iUhL5IpPqx 2vyQqCsRV75 2wRDR7El4Qg 31_UIJ0hvkR 4SidtDTmkV_ 4qu-v32HM0D 68GjmrVk7rV 6jbxR7flNtl
6lJ24bGg41Q 6vO5N23BBfd 7rW2XCWx1Bd 8UbBxMrdapt 8hGAvPugM15 9CdL4kichX2 9TZ4j7W3_5i 9ZO7oxnvBr_
9hfm8ylTahx ANj5jqEZ91X AfB9xzmZgN3 AkxN74MgpZ2 BJQcpp1hkBY BJiIS6jCGos BmrOtI3wjQ3 BuP_xjScVTG
Bv5wsHLA85V C6jy234Gjb1 C6xlMy3r1d7 CRdgoKBiJHm CVXeKDQQNsT CobjVqzLMWb CtPWzKAOads DDPfWSJnHFv
DtJ_XpahV7U EPJiEqXt_Hs Epi0YjN-ezd FQem1So9kwA FUEW4LV5kf_ FjQF0LQxfJZ FpNaOsVG_SE FrcAT9PFB0_
GWF1FJszhWl GXTPxeJPnZX Gspo27shaIz GvfydHgzLGx HDxAv8UQyXA HNf2H_CDXEO HX4mqgbLQfu H_9qCFbr15w
IQvOmlxaM0E IgCEXXM66ec J30sWZoyVPq JcEtUGd_Rbe K9kM2ROkLtF KKfPLw4WKD1 Kb07tm_WY2g Kg2Rs070Pwx
L-xnBy-l2-t LcPf0Jcs3Mt LpUCCmusQ9U LzjbygzqKc3 M19q2-ssy52 MOy-j71dF9J MRYnVLJu4HR MZZjBdNFMQj
Mjk9slBEx7A N9tUTVxKhoP NB6QZ_dsMsz NW2Ta5KNEiF O3ZzRScrCdt OTQEnHFXf4O OoSyk-p4Bcm Os6GAKwJGI7
OtpGXSebkEy P-FERkHg0O2 Q3jFg-LcCCW QBTtbe7Yj1r QNS8kRDqP_b QsoQR4MYosR RUzOJPNLtCt Ts8xt97Wib3
U4-cdCJMc4X V8gL_HY3wcm Vk2WWWMCVbB W-N9Fe3wdx7 XPSr9VRSDqF XgCs6CFgIj- XvbkyzoRYLk YnOMWP8FNf9
YyLOxuIYIdS Z0UDAIZ4ke7 _JI8RNDvMJs a-DpCF6lHhQ aWHcdVNw1KS bHl5-INi6HQ bKq5WUP0BZ0 bo3mc_-_ZIH
bucz3JvwUEF cFpiChKVuN3 cbU9BtdiR5w d4mGfXS2RfD dGDOjHi6UY7 doXyJXu8MlD dzkRYDkVXgZ eL4ASDOL9DV
eV5GvNs_BlF efbYonBZldm ej6X8-I5MLw em-AIId66EP fGPetRNVMvV fctRonI-fZs fkwMS1ulUHQ gM6x6aUYmyZ
gOEozKhg0wU hGExRiXvSRb hIrcvPtBqaf hT9SLqoI8c5 i47p73dZeie jO00VbYmx2T jZXufXZmFn6 kAq2w4CfAOS
kdf8lSERA4K kfgbn_F1lJp l5pa5YkvYhG lC2YJU_SV0Q lEU-K5fIMS1 lVYKLbpEwlS loxMHF61krU ls7eZfAGCWU
ltZhxLXCjvu mh-siWR0I0a mlN_PcAScAm mmNkQoozhnK nAvmYAZF82F nZ6xW9o0hvC o-3PEKV-hpU oJmGmtOXJNG
ocxP9BuZHqZ osBBZTTQA5F ovsJpROJ382 p5Ag70gaskt qMDrH40NdP7 qwninIfM2I_ r77MdEPF6QE rN_aL9U7e_t
rxv406mDDIN s722zt09jyE sRBPkO7I1b- stK4FUIx88a tm_Db-c-VvF uDFI7AMwD5n upLQrJg4v46 va5BgK6rigo
w1kFnsfAywV wGv3XQepLl_ wZBO6jQjWIz wk5xFig6D5c x9ugeqo0lB9 xWGr1rxE7YS xeeg_9805Pd yLsKpYn1iDq
ypZJHCwC2sw yrCOmGIEbuf zcinJLzhdNO zukxZO3q3s1 zvqB014TrMc
`
  .trim()
  .split(/\s/);
